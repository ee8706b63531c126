// Undo the matches of the graphs $uids, but for schemas that were made from them.
UNWIND $uids AS uid
MATCH (graph:Causegraph {uid: uid})-[old:MATCHES {founder: false}]->(schema:Causegraph)
CALL (graph, schema) {
  MATCH (graph)-[:HAS_NODE]->(:Causegraph)-[role:INSTANCE_OF]->(step:Causegraph)
  WHERE (schema)-[:HAS_NODE]->(step)
  DELETE role
}
DELETE old
