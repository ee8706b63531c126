// Join each of the nodes $rows to its concept, which takes the first in order of its nodes' names.
UNWIND $rows AS row
MATCH (node:Causegraph {uid: row.node})
MERGE (concept:Causegraph {uid: row.uid})
SET concept:Concept, concept.id = row.id,
  concept.name = CASE WHEN concept.name < row.name THEN concept.name ELSE row.name END
MERGE (node)-[refers:REFERS_TO]->(concept)
SET refers.name = row.name
