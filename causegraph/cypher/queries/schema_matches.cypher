// The stored matches of the graphs $uids, each with the steps that its nodes play.
UNWIND $uids AS uid
MATCH (graph:Causegraph {uid: uid})-[found:MATCHES]->(schema:Causegraph)
RETURN graph.id AS document, schema.id AS id, found.score AS score, COLLECT {
    MATCH (graph)-[:HAS_NODE]->(node:Causegraph)-[role:INSTANCE_OF]->(step:Causegraph)
    WHERE (schema)-[:HAS_NODE]->(step)
    RETURN [node.key, step.key] ORDER BY node.position, coalesce(role.position, 0)
  } AS roles
