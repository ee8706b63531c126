// Join each of the nodes $rows to its discovered kind, or to none, in place of the one that it had.
UNWIND $rows AS row
MATCH (node:Causegraph {uid: row.node})
CALL (node) {
  MATCH (node)-[former:OF_KIND]->(:Causegraph {source: 'discovered'})
  DELETE former
}
MATCH (kind:Causegraph {uid: row.kind})
CREATE (node)-[:OF_KIND {score: 1.0, happened: true}]->(kind)
