// What was left undone, and what came of it?
// title: Omissions
// columns: omission, effect, quotes, title
// if none: No cause in this library is told as something that was not done.
MATCH (omission:Causegraph:Event {negated: true})-[r:ENABLES]->(effect)
WHERE r.modality <> 'dismissed'
WITH omission, r, effect ORDER BY coalesce(r.confidence, -1.0) DESC LIMIT 50
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(omission)
RETURN omission.name AS omission, effect.name AS effect, r.evidence AS quotes, coalesce(document.title, document.id) AS title
