// Give each of the graphs $rows its events by $model, and their kinds under the scheme $scheme.
// A graph that another writer has replaced meanwhile is left as it is.
UNWIND $rows AS row
MATCH (graph:Causegraph {uid: row.graph})
WHERE graph.content_sha256 = row.content
SET graph.event_embedding = row.events, graph.event_model = $model, graph.kind_scheme = $scheme
WITH graph, row
CALL (graph) {
  MATCH (graph)-[:HAS_NODE*0..1]->(:Causegraph)-[former:OF_KIND|TELLS_OF]->(:Causegraph)
  DELETE former
}
CALL (graph, row) {
  UNWIND row.unlinked AS each
  MATCH (kind:Causegraph {uid: each.kind})
  CREATE (graph)-[:TELLS_OF {score: each.score, happened: each.happened, start: each.start, end: each.end}]->(kind)
}
MATCH (graph)-[:HAS_NODE]->(node:Causegraph)
UNWIND coalesce(row.nodes[node.key], []) AS each
MATCH (kind:Causegraph {uid: each.kind})
CREATE (node)-[:OF_KIND {score: each.score, happened: each.happened}]->(kind)
