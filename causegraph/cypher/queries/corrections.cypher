// Every correction that an analyst has made. One that is not `placed` has lost its words to an edit.
// One that is `stale` was made on a sentence that has since changed.
MATCH (document:Causegraph)-[:HAS_CORRECTION]->(correction:Causegraph:Correction)
WITH document, correction ORDER BY document.id, correction.position
RETURN correction.id AS id, document.id AS document, correction.description AS correction,
  correction.placed AS placed, coalesce(correction.stale, NOT correction.placed) AS stale
