// Which schemas are near a story, by the vector index, and what blocks a step in them?
// title: Remedies from schemas
// columns: title, schema, cosine, matched, remedy, blocks
// text: A word of a title or an event, or an id. Left empty, a short story is chosen.
// if none: No schema near the story that was chosen has a BLOCKS link. Give a word to choose another, or run `causegraph induce`.
// if no match: No document has these words, or no schema near it has a BLOCKS link. `causegraph induce` makes the schemas of this library.
<<story: graph.embedding IS NOT NULL>>
CALL db.index.vector.queryNodes('causegraph_schema_story', 3, graph.embedding) YIELD node AS schema, score
MATCH (schema:Causegraph)-[:HAS_NODE]->(remedy)-[:BLOCKS]->(trouble)
WITH *, EXISTS { (graph)-[:MATCHES]->(schema) } AS matched
WHERE matched OR 2 * score - 1 >= 0.3
RETURN title, schema.name AS schema, round(2 * score - 1, 2) AS cosine, matched, remedy.name AS remedy, trouble.name AS blocks
ORDER BY cosine DESC
