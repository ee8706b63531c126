// Which causes do several documents name?
// title: Recurring causes
// columns: cause, documents, effects, titles
// if none: No two documents name a cause in the same words. `causegraph cookbook causes-by-kind` counts causes in whatever words.
MATCH (concept:Causegraph:Concept) WHERE COUNT { (concept)<-[:REFERS_TO]-() } > 1
MATCH (concept)<-[:REFERS_TO]-(cause)-[r:ENABLES WHERE r.modality <> 'dismissed']->(effect)
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(cause)
WITH concept, collect(DISTINCT document) AS told, collect(DISTINCT effect.name)[..5] AS effects
WHERE size(told) > 1
RETURN concept.name AS cause, size(told) AS documents, effects, [document IN told[..2] | coalesce(document.title, document.id)] AS titles
ORDER BY documents DESC LIMIT 50
