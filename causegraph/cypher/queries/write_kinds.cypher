// Store the kinds $rows, each under its parent alone.
UNWIND $rows AS row
MERGE (kind:Causegraph {uid: row.uid})
SET kind:Kind, kind += row.properties
WITH kind, row
CALL (kind, row) {
  MATCH (kind)-[former:SUBKIND_OF]->(parent:Causegraph)
  WHERE parent.uid <> coalesce(row.parent, '')
  DELETE former
}
WITH kind, row
WHERE row.parent IS NOT NULL
MERGE (parent:Causegraph {uid: row.parent})
MERGE (kind)-[:SUBKIND_OF]->(parent)
