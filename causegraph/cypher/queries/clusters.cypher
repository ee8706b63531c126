// The stored clusters, largest first, each with its documents from the most typical down.
MATCH (cluster:Causegraph:Cluster)-[:HAS_PROTOTYPE]->(prototype:Causegraph)
RETURN cluster.id AS id, cluster.name AS name, cluster.size AS size, prototype.id AS prototype,
  COLLECT {
    MATCH (cluster)<-[member:IN_CLUSTER]-(graph:Causegraph)
    RETURN graph.id ORDER BY member.typicality DESC, graph.id
  } AS members
ORDER BY size DESC, toInteger(id)
