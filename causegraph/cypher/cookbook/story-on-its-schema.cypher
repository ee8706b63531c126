// Which event plays which role? To draw, after `causegraph match`.
// text: "levee"
MATCH (graph:Causegraph:InstanceGraph)-[:MATCHES]->(:SchemaGraph)
WHERE toLower(graph.id) CONTAINS toLower($text)
WITH graph ORDER BY graph.id LIMIT 1
MATCH (graph)-[:HAS_NODE]->(event)
MATCH role = (event)-[:INSTANCE_OF]->(:SchemaNode)
RETURN role
