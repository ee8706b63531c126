// Which causes do several documents name?
MATCH (concept:Causegraph:Concept)<-[:REFERS_TO]-(cause)-[r:ENABLES WHERE r.modality <> 'dismissed']->(effect)
MATCH (graph:InstanceGraph)-[:HAS_NODE]->(cause)
WITH concept, count(DISTINCT graph) AS documents, collect(DISTINCT effect.name)[..5] AS effects
WHERE documents > 1
RETURN concept.name AS cause, documents, effects ORDER BY documents DESC LIMIT 50
