// Store the event types $rows, each under its parent. `standard` ones stay when unused.
UNWIND $rows AS row
MERGE (type:Causegraph {uid: row.uid})
SET type:EventType, type.name = row.name, type.standard = $standard OR coalesce(type.standard, false)
WITH type, row
WHERE row.parent IS NOT NULL
MERGE (parent:Causegraph {uid: row.parent})
MERGE (type)-[:SUBTYPE_OF]->(parent)
