// Give each of the clusters $uids its size and its most typical member, or remove it if it is empty.
UNWIND $uids AS uid
MATCH (cluster:Causegraph {uid: uid})
WHERE cluster:Cluster
SET cluster.size = COUNT { (cluster)<-[:IN_CLUSTER]-(:Causegraph) }
WITH cluster
CALL (cluster) {
  MATCH (cluster)<-[member:IN_CLUSTER]-(graph:Causegraph)
  WHERE NOT EXISTS { (cluster)-[:HAS_PROTOTYPE]->() }
  WITH graph ORDER BY member.typicality DESC, graph.id LIMIT 1
  CREATE (cluster)-[:HAS_PROTOTYPE]->(graph)
}
WITH cluster
WHERE cluster.size = 0
DETACH DELETE cluster
