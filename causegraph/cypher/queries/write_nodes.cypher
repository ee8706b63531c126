// Add the events and participants $rows to their graphs.
UNWIND $rows AS row
MATCH (graph:Causegraph {uid: row.graph})
CREATE (graph)-[:HAS_NODE]->(node:Causegraph:CausalNode:$(row.label))
SET node = row.properties
WITH node, row
CALL db.create.setNodeVectorProperty(node, 'embedding', row.embedding)
MATCH (type:Causegraph {uid: row.type})
CREATE (node)-[:HAS_TYPE]->(type)
