// Nodes near the unit vector $vector, and nodes with all of $words (Lucene syntax): $limit of each.
// The index's scores are approximate, so the cosine is computed again.
CALL () {
  CALL db.index.vector.queryNodes('causegraph_node_meaning', $limit, $vector) YIELD node
  RETURN node, false AS by_words
  UNION
  CALL db.index.fulltext.queryNodes('causegraph_node_words', $words, {limit: $limit}) YIELD node
  RETURN node, true AS by_words
}
WITH node, max(by_words) AS by_words
MATCH (document:Causegraph)-[:HAS_GRAPH]->(graph:Causegraph)-[:HAS_NODE]->(node:Causegraph)
RETURN node.uid AS uid, node.name AS name, by_words, document.id AS document, document.title AS title,
  2 * vector.similarity.cosine(node.embedding, $vector) - 1 AS cosine,
  2 * vector.similarity.cosine(coalesce(graph.text_embedding, graph.embedding), $vector) - 1 AS story_cosine
