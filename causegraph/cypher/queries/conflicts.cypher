// Pairs of concepts that one document joins by ENABLES and another by BLOCKS, with the quotes.
// Only real links of at least $least_confidence count, in the documents $documents or, if null, in all.
MATCH (cause:Causegraph:Concept)<-[:REFERS_TO]-(:Causegraph)-[:BLOCKS]->(:Causegraph)-[:REFERS_TO]->(effect:Causegraph)
WITH DISTINCT cause, effect
MATCH (cause)<-[:REFERS_TO]-(node:Causegraph)-[link:ENABLES|BLOCKS]->(:Causegraph)-[:REFERS_TO]->(effect)
MATCH (document:Causegraph)-[:HAS_GRAPH]->(:Causegraph)-[:HAS_NODE]->(node)
WHERE coalesce(link.modality, 'asserted') IN ['asserted', 'suspected'] AND coalesce(link.subrelation, '') <> 'WITHOUT_EFFECT'
  AND coalesce(link.confidence, 0.0) >= $least_confidence AND ($documents IS NULL OR document.id IN $documents)
WITH cause, effect, link, document ORDER BY coalesce(link.confidence, -1.0) DESC, document.id
WITH cause, effect, count(DISTINCT document) AS documents, collect({
  relation: type(link), document: document.id, quotes: link.evidence, pages: link.evidence_pages
}) AS told
WITH cause, effect, documents, [each IN told WHERE each.relation = 'ENABLES'] AS enables,
  [each IN told WHERE each.relation = 'BLOCKS'] AS blocks
WHERE documents > 1 AND enables <> [] AND blocks <> []
RETURN cause.name AS cause, effect.name AS effect, enables, blocks
ORDER BY documents DESC, cause, effect
