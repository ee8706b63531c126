// Which links most need a second look?
// title: Doubtful links
// columns: cause, relation, effect, confidence, quotes, title, document, id
// if none: No link in this library has a confidence below 1.
MATCH (cause:Causegraph:CausalNode)-[r:ENABLES|BLOCKS]->(effect)
WHERE coalesce(r.confidence, 0.0) < 1
WITH cause, r, effect ORDER BY coalesce(r.confidence, -1.0) LIMIT 25
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(cause)
RETURN cause.name AS cause, type(r) AS relation, effect.name AS effect, r.confidence AS confidence, r.evidence AS quotes,
  coalesce(document.title, document.id) AS title, document.id AS document, cause.key + ':' + effect.key AS id
