// The $limit nodes nearest to the unit vector $vector, and $word_limit with all of $words (Lucene syntax).
// Given the uids $graphs, those graphs alone are searched, and in full.
// The index's scores are approximate, so the cosine is computed again.
CALL () {
  CALL db.index.vector.queryNodes('causegraph_node_meaning', $limit, $vector) YIELD node
  RETURN node, false AS by_words
  UNION
  CALL db.index.fulltext.queryNodes('causegraph_node_words', $words, {limit: $word_limit}) YIELD node
  RETURN node, true AS by_words
  UNION
  UNWIND coalesce($graphs, []) AS uid
  MATCH (:Causegraph {uid: uid})-[:HAS_NODE]->(node:Causegraph)
  WITH node ORDER BY vector.similarity.cosine(node.embedding, $vector) DESC LIMIT $limit
  RETURN node, false AS by_words
}
WITH node, max(by_words) AS by_words
MATCH (document:Causegraph)-[:HAS_GRAPH]->(graph:Causegraph)-[:HAS_NODE]->(node:Causegraph)
WHERE $graphs IS NULL OR graph.uid IN $graphs
RETURN node.uid AS uid, node.key AS key, node.name AS name, node.type AS type,
  by_words, document.id AS document, document.title AS title,
  2 * vector.similarity.cosine(node.embedding, $vector) - 1 AS cosine,
  2 * vector.similarity.cosine(coalesce(graph.text_embedding, graph.embedding), $vector) - 1 AS story_cosine
