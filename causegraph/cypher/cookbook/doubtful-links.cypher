// Which links most need a second look?
MATCH (document:Causegraph:Document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(cause)-[r:ENABLES|BLOCKS]->(effect)
WHERE coalesce(r.confidence, 0.0) < 1
RETURN document.id AS document, cause.key + ':' + effect.key AS id, cause.name AS cause, type(r) AS relation,
  effect.name AS effect, r.confidence AS confidence, r.evidence AS quotes
ORDER BY coalesce(confidence, -1.0) LIMIT 25
