// Give the steps $rows their roles and kinds, unless a schema from elsewhere has taken the place of theirs.
UNWIND $rows AS row
MATCH (step:Causegraph {uid: row.uid})<-[:HAS_NODE]-(:Causegraph {source: row.source})
SET step.role = row.role, step.kinds = row.kinds
