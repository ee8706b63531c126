// Which event of a story plays which step of its schema? To draw.
// title: A story on its schema
// columns: role, story, title, schema
// text: A word of a title or an event, or an id. Left empty, a short story is chosen.
// if none: No document follows a schema yet. `causegraph induce` or `causegraph match ID` stores matches.
// if no match: No document with a stored match has these words. `causegraph match ID` matches one.
<<story: EXISTS { (graph)-[:HAS_NODE]->()-[:INSTANCE_OF]->() }>>
MATCH (graph)-[found:MATCHES]->(schema)
WITH document, graph, title, schema, found, COLLECT {
  MATCH (graph)-[:HAS_NODE]->(event)
  MATCH role = (event)-[:INSTANCE_OF]->(step) WHERE (schema)-[:HAS_NODE]->(step)
  RETURN role
} AS roles
ORDER BY roles = [], found.score DESC, schema.id LIMIT 1
UNWIND range(0, size(roles) - 1) AS at
RETURN roles[at] AS role, CASE WHEN at > 0 THEN null WHEN document.title IS NULL THEN graph ELSE document END AS story,
  title, schema.name AS schema
