// The stored matches of the graphs $uids, best first.
UNWIND $uids AS uid
MATCH (graph:Causegraph {uid: uid})-[found:MATCHES]->(schema:Causegraph)
RETURN graph.id AS document, schema.id AS id, schema.name AS name, found.score AS score
ORDER BY score DESC, document, id
