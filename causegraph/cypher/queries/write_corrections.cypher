// Add the corrections $rows to their documents.
UNWIND $rows AS row
MATCH (document:Causegraph {uid: row.document})
CREATE (document)-[:HAS_CORRECTION]->(correction:Causegraph:Correction)
SET correction = row.properties
