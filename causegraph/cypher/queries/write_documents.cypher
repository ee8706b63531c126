// Store each of $rows as a document with an empty graph. A replaced document keeps its node.
UNWIND $rows AS row
MERGE (document:Causegraph {uid: row.document.uid})
SET document:Document, document += row.document,
  document.title_key = left(row.document.title, 200),
  document.file_key = left(last(split(replace(row.document.id, '\\', '/'), '/')), 200)
CREATE (document)-[:HAS_GRAPH]->(graph:Causegraph:InstanceGraph)
SET graph = row.graph, graph.vector_model = $model
WITH graph, row
UNWIND keys(row.vectors) AS name
CALL db.create.setNodeVectorProperty(graph, name, row.vectors[name])
