// Remove the schemas $uids, with their steps and matches.
UNWIND $uids AS uid
MATCH (schema:Causegraph {uid: uid})
OPTIONAL MATCH (schema)-[:HAS_NODE]->(step:Causegraph)
DETACH DELETE step, schema
