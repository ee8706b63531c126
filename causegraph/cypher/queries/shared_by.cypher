// The schemas and clusters that count the documents $uids among theirs.
UNWIND $uids AS uid
MATCH (:Causegraph {uid: uid})-[:HAS_GRAPH]->(:Causegraph)-[:MATCHES|IN_CLUSTER]->(shared:Causegraph)
RETURN DISTINCT shared.uid AS uid
