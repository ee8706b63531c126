// The $nodes, each given as its graph's uid and its own key, with their nearness to the unit vector $vector.
UNWIND $nodes AS pair
MATCH (document:Causegraph)-[:HAS_GRAPH]->(graph:Causegraph {uid: pair[0]})-[:HAS_NODE]->(node:Causegraph {key: pair[1]})
RETURN node.uid AS uid, node.key AS key, node.name AS name, false AS by_words, document.id AS document, document.title AS title,
  2 * vector.similarity.cosine(node.embedding, $vector) - 1 AS cosine,
  2 * vector.similarity.cosine(coalesce(graph.text_embedding, graph.embedding), $vector) - 1 AS story_cosine
