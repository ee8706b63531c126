// Every correction that an analyst has made. One that is not `placed` has lost its words to an edit.
MATCH (document:Causegraph)-[:HAS_CORRECTION]->(correction:Causegraph:Correction)
RETURN correction.id AS id, document.id AS document, correction.description AS correction,
  correction.placed AS placed
ORDER BY document, correction.position
