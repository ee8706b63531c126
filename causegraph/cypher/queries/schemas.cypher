// The schemas $uids in full and, if $instances, the documents that follow them.
UNWIND $uids AS uid
MATCH (schema:Causegraph {uid: uid})
RETURN schema.id AS id, schema.name AS name, schema.description AS description, schema.source AS source,
  CASE WHEN schema.own_topic THEN schema.text_embedding END AS text_embedding,
  schema.cohesion AS cohesion, coalesce(schema.family, false) AS family,
  COLLECT {
    MATCH (schema)-[:HAS_NODE]->(step:Causegraph)
    RETURN step {id: step.key, label: step.name, .kind, .type, .negated, .examples, .role, .support,
      kinds: coalesce(step.kinds, []), required: coalesce(step.required, false)} AS each
    ORDER BY step.position
  } AS nodes,
  COLLECT {
    MATCH (schema)-[:HAS_NODE]->(cause:Causegraph)-[link:ENABLES|BLOCKS]->(effect:Causegraph)
    RETURN link {source: cause.key, target: effect.key, relation: type(link), .support} AS each
    ORDER BY link.position
  } AS edges,
  COLLECT {
    MATCH (schema)<-[found:MATCHES]-(graph:Causegraph)
    WHERE $instances
    RETURN found {document: graph.id, .score, .founder, roles: COLLECT {
      MATCH (graph)-[:HAS_NODE]->(node:Causegraph)-[role:INSTANCE_OF]->(step:Causegraph)
      WHERE (schema)-[:HAS_NODE]->(step)
      RETURN [node.key, step.key] ORDER BY node.position, coalesce(role.position, 0)
    }} AS each ORDER BY found.score DESC, graph.id
  } AS instances
