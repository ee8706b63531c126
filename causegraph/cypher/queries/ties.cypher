// The matches and the cluster of each of the graphs $uids that has any, as write_matches and join_clusters take them.
UNWIND $uids AS uid
MATCH (graph:Causegraph {uid: uid})
WHERE EXISTS { (graph)-[:MATCHES|IN_CLUSTER]->(:Causegraph) }
RETURN graph.id AS id, COLLECT {
    MATCH (graph)-[found:MATCHES]->(schema:Causegraph)
    RETURN found {graph: graph.uid, schema: schema.uid, id: schema.id, .score, .founder, roles: COLLECT {
      MATCH (graph)-[:HAS_NODE]->(node:Causegraph)-[role:INSTANCE_OF]->(step:Causegraph)
      WHERE (schema)-[:HAS_NODE]->(step)
      RETURN [node.key, step.uid] ORDER BY node.position, coalesce(role.position, 0)
    }}
  } AS matches,
  [(graph)-[member:IN_CLUSTER]->(cluster:Causegraph) |
    {graph: graph.uid, cluster: cluster.uid, typicality: member.typicality}] AS clusters
