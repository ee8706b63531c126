// Give the documents $rows their new ids and file. Whatever is joined to them stays joined.
UNWIND $rows AS row
MATCH (document:Causegraph {uid: row.old})-[:HAS_GRAPH]->(graph:Causegraph)
SET document.former_ids = [id IN coalesce(document.former_ids, []) + document.id WHERE id <> row.document.id]
SET document += row.document, graph += row.graph,
  document.file_key = left(last(split(replace(row.document.id, '\\', '/'), '/')), 200)
FOREACH (node IN [(graph)-[:HAS_NODE]->(node:Causegraph) WHERE row.nodes[node.key] IS NOT NULL | node] |
  SET node.id = row.nodes[node.key], node.uid = 'node:' + row.nodes[node.key])
FOREACH (correction IN [(document)-[:HAS_CORRECTION]->(correction:Causegraph) | correction] |
  SET correction.uid = row.corrections[correction.position])
