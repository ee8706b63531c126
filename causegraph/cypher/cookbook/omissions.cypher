// What was left undone, and what came of it?
MATCH (omission:Causegraph:Event {negated: true})-[r:ENABLES]->(effect:CausalNode)
WHERE r.modality <> 'dismissed'
RETURN omission.name AS omission, effect.name AS effect, r.evidence AS quotes
ORDER BY coalesce(r.confidence, -1.0) DESC LIMIT 50
