// The graphs or schemas $uids as matching sees them: nodes, and the links that are told as real.
// They come with the vectors that $whole names, and with their nodes' if $vectors.
UNWIND $uids AS uid
MATCH (graph:Causegraph {uid: uid})
OPTIONAL MATCH (document:Causegraph)-[:HAS_GRAPH]->(graph)
RETURN graph.id AS id, coalesce(document.title, graph.name) AS title,
  [name IN $whole | graph[name]] AS whole,
  COLLECT {
    MATCH (graph)-[:HAS_NODE]->(node:Causegraph)
    RETURN {fields: [node.key, node.name, node.type, node.negated, node:Participant OR coalesce(node.kind, '') = 'participant'],
      vector: CASE WHEN $vectors THEN node.embedding END} AS each
    ORDER BY node.position
  } AS nodes,
  COLLECT {
    MATCH (graph)-[:HAS_NODE]->(cause:Causegraph)-[link:ENABLES|BLOCKS]->(effect:Causegraph)
    WHERE coalesce(link.modality, 'asserted') IN ['asserted', 'suspected'] AND coalesce(link.subrelation, '') <> 'WITHOUT_EFFECT'
      AND (graph)-[:HAS_NODE]->(effect)
    RETURN [cause.key, effect.key, type(link)] ORDER BY link.position
  } AS links
