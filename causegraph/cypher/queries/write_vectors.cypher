// Give the graphs or schemas $rows, and their nodes, the vectors that $model made.
UNWIND $rows AS row
MATCH (graph:Causegraph {uid: row.uid})
SET graph.vector_model = $model
WITH graph, row
CALL (graph, row) {
  UNWIND keys(row.vectors) AS name
  CALL db.create.setNodeVectorProperty(graph, name, row.vectors[name])
}
MATCH (graph)-[:HAS_NODE]->(node:Causegraph)
WHERE row.nodes[node.key] IS NOT NULL
CALL db.create.setNodeVectorProperty(node, 'embedding', row.nodes[node.key])
