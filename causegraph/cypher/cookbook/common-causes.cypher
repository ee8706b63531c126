// Which events are the common cause of several others?
MATCH (document:Causegraph:Document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(cause)-[r:ENABLES]->(effect)
WHERE r.modality IN ['asserted', 'suspected']
WITH document, cause, collect(effect.name) AS effects
WHERE size(effects) > 1
RETURN cause.name AS cause, effects, document.id AS document ORDER BY size(effects) DESC LIMIT 50
