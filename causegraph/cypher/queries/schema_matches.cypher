// The stored matches of the graphs $uids.
UNWIND $uids AS uid
MATCH (graph:Causegraph {uid: uid})-[found:MATCHES]->(schema:Causegraph)
RETURN graph.id AS document, schema.id AS id, schema.name AS name, found.score AS score
