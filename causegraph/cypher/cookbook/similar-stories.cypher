// Which stories are nearest to one, by the vector index?
// title: Similar stories
// columns: title, other_title, cosine, other_outcome, story, other
// text: A word of a title or an event, or an id. Left empty, a short story is chosen.
// if none: This library has no two stories to compare. `causegraph ingest` adds documents.
// if no match: No document has these words in its title, its file name or an event, or it is the only one.
<<story: graph.embedding IS NOT NULL>>
CALL db.index.vector.queryNodes('causegraph_graph_story', 50, graph.embedding) YIELD node
MATCH (near:Causegraph:Document)-[:HAS_GRAPH]->(node) WHERE node <> graph
WITH document, title, near, node, 2 * vector.similarity.cosine(graph.embedding, node.embedding) - 1 AS cosine
ORDER BY cosine DESC LIMIT 10
RETURN title, coalesce(near.title, near.id) AS other_title, round(cosine, 2) AS cosine,
  head([(node)-[:HAS_NODE]->(outcome {role: 'outcome'}) | outcome.name]) AS other_outcome, document.id AS story, near.id AS other
