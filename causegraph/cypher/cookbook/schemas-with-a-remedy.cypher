// Which schemas are near a story, by the vector index, and what blocks a step in them?
// text: "levee"
MATCH (document:Causegraph:Document)-[:HAS_GRAPH]->(graph)
WHERE toLower(document.id + ' ' + coalesce(document.title, '')) CONTAINS toLower($text)
WITH graph ORDER BY graph.id LIMIT 1
CALL db.index.vector.queryNodes('causegraph_schema_story', 3, graph.embedding) YIELD node AS schema, score
MATCH (schema)-[:HAS_NODE]->(remedy:SchemaNode)-[:BLOCKS]->(trouble:SchemaNode)
RETURN schema.name AS schema, round(2 * score - 1, 2) AS cosine, remedy.name AS remedy, trouble.name AS blocks
