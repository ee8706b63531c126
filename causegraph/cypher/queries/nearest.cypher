// About the $limit graphs or schemas nearest to $vector in the vector index $index.
CALL db.index.vector.queryNodes($index, $limit, $vector) YIELD node
WHERE node:Causegraph
RETURN node.uid AS uid
