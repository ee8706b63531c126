// What is in the library? The surest chain of each of eight documents, to draw.
// title: A sample of chains
// columns: chain, title
// if none: This library has no link. `causegraph ingest` adds documents.
MATCH (document:Causegraph:Document)-[:HAS_GRAPH]->(graph)
WHERE EXISTS { (graph)-[:HAS_NODE]->()-[:ENABLES|BLOCKS]->() }
WITH document, graph LIMIT 8
CALL (graph) {
  MATCH (graph)-[:HAS_NODE]->(cause)
  MATCH chain = (cause)-[r:ENABLES|BLOCKS]->{1,3}()
  RETURN chain ORDER BY reduce(sum = 0.0, link IN r | sum + coalesce(link.confidence, 0.5)) DESC LIMIT 1
}
RETURN chain, coalesce(document.title, document.id) AS title
