// The matches and the cluster of the graph $uid, as write_matches and join_clusters take them.
MATCH (graph:Causegraph {uid: $uid})
RETURN COLLECT {
    MATCH (graph)-[found:MATCHES]->(schema:Causegraph)
    RETURN found {graph: graph.uid, schema: schema.uid, .score, .founder, roles: COLLECT {
      MATCH (graph)-[:HAS_NODE]->(node:Causegraph)-[:INSTANCE_OF]->(step:Causegraph)<-[:HAS_NODE]-(schema)
      RETURN [node.key, step.uid]
    }}
  } AS matches,
  [(graph)-[member:IN_CLUSTER]->(cluster:Causegraph) |
    {graph: graph.uid, cluster: cluster.uid, typicality: member.typicality}] AS clusters
