// What has been corrected by hand?
// title: Corrections
// columns: correction, title, document
// if none: Nothing in this library has been corrected. `causegraph review` makes corrections.
MATCH (document:Causegraph:Document)-[:HAS_CORRECTION]->(correction)
WITH document, correction ORDER BY document.id, correction.position LIMIT 100
RETURN correction.description AS correction, coalesce(document.title, document.id) AS title, document.id AS document
