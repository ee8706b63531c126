// Add the links $rows, each from cause to effect.
UNWIND $rows AS row
MATCH (cause:Causegraph {uid: row.cause})
MATCH (effect:Causegraph {uid: row.effect})
CREATE (cause)-[link:$(row.relation)]->(effect)
SET link = row.properties
