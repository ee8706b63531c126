// Store the schemas $rows with their steps. Their links follow, by write_links.
UNWIND $rows AS row
CREATE (schema:Causegraph:SchemaGraph)
SET schema = row.properties, schema.vector_model = $model
WITH schema, row
CALL (schema, row) {
  UNWIND keys(row.vectors) AS name
  CALL db.create.setNodeVectorProperty(schema, name, row.vectors[name])
}
CALL (schema, row) {
  MATCH (graph:Causegraph {uid: row.abstracts})
  CREATE (schema)-[:ABSTRACTS]->(graph)
}
UNWIND row.steps AS each
CREATE (schema)-[:HAS_NODE]->(step:Causegraph:SchemaNode)
SET step = each.properties
WITH step, each
CALL db.create.setNodeVectorProperty(step, 'embedding', each.embedding)
