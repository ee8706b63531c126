// Which events are the common cause of several others?
// title: Causes of many effects
// columns: cause, effects, title, document
// if none: No event in this library ENABLES two others.
MATCH (cause:Causegraph:CausalNode)-[r:ENABLES]->(effect)
WHERE r.modality IN ['asserted', 'suspected']
WITH cause, collect(effect) AS effects
WHERE size(effects) > 1
WITH cause, effects ORDER BY size(effects) DESC LIMIT 50
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(cause)
RETURN cause.name AS cause, [effect IN effects | effect.name] AS effects, coalesce(document.title, document.id) AS title, document.id AS document
