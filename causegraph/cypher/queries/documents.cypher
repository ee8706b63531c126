// Every document, with the size of its graph.
MATCH (document:Causegraph:Document)-[:HAS_GRAPH]->(graph:Causegraph)
RETURN document.id AS id, document.title AS title, document.date AS date,
  coalesce(document.source, document.origin) AS source,
  COUNT { (graph)-[:HAS_NODE]->(:Causegraph) } AS nodes,
  COUNT { (graph)-[:HAS_NODE]->(:Causegraph)-[:ENABLES|BLOCKS]->(:Causegraph) } AS links
ORDER BY id
