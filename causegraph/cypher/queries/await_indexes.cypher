// Wait until the library's own indexes can be queried.
CALL db.awaitIndex('causegraph_node_meaning') CALL db.awaitIndex('causegraph_node_words')
