// The documents that may tell of an event: those with an event of one of the kinds $uids, and those that
// have all of $words (Lucene syntax), in their text or in a node's name. Each of the three gives up to $limit.
CALL () {
  UNWIND $uids AS uid
  MATCH (:Causegraph {uid: uid})<-[:OF_KIND|TELLS_OF]-(:Causegraph)<-[:HAS_NODE*0..1]-(:InstanceGraph)<-[:HAS_GRAPH]-(document:Causegraph)
  RETURN document, false AS has_words LIMIT $limit
  UNION
  CALL db.index.fulltext.queryNodes('causegraph_node_words', $words, {limit: $limit}) YIELD node
  MATCH (document:Causegraph)-[:HAS_GRAPH]->(:Causegraph)-[:HAS_NODE]->(node:Causegraph)
  RETURN document, false AS has_words
  UNION
  CALL db.index.fulltext.queryNodes('causegraph_document_words', $words, {limit: $limit}) YIELD node
  MATCH (node:Causegraph)
  RETURN node AS document, true AS has_words
}
WITH document.id AS id, max(has_words) AS has_words
RETURN collect([id, has_words]) AS found
