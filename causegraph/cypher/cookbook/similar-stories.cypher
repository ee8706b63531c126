// Which stories are nearest to one, by the vector index?
// text: "levee"
MATCH (document:Causegraph:Document)-[:HAS_GRAPH]->(graph)
WHERE toLower(document.id + ' ' + coalesce(document.title, '')) CONTAINS toLower($text)
WITH graph ORDER BY graph.id LIMIT 1
CALL db.index.vector.queryNodes('causegraph_graph_story', 11, graph.embedding) YIELD node, score
WHERE node <> graph
RETURN graph.id AS story, node.id AS other, round(2 * score - 1, 2) AS cosine
