// Some documents whose text has $words (Lucene syntax), from among $documents or, if null, from all.
CALL db.index.fulltext.queryNodes('causegraph_document_words', $words) YIELD node
WHERE node:Causegraph AND ($documents IS NULL OR node.id IN $documents)
RETURN node.id AS id, node.text AS text LIMIT 20
