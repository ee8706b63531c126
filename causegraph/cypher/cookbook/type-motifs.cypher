// Which chains of event types recur in most documents?
// title: Motifs of event types
// columns: first, link, second, next_link, third, documents, title
// if none: No chain of three event types recurs in a second document. `causegraph ingest` gives events their types, which an imported graph may lack.
MATCH (graph:Causegraph:InstanceGraph)-[:HAS_NODE]->(a:Event)-[r:ENABLES|BLOCKS]->(b:Event)-[s:ENABLES|BLOCKS]->(c:Event)
WHERE a.type IS NOT NULL AND b.type IS NOT NULL AND c.type IS NOT NULL AND a <> c
  AND NOT 'dismissed' IN [r.modality, s.modality]
WITH a.type AS first, type(r) AS link, b.type AS second, type(s) AS next_link, c.type AS third, collect(DISTINCT graph) AS graphs
WHERE size(graphs) > 1
WITH * ORDER BY size(graphs) DESC LIMIT 25
WITH *, graphs[0] AS example
MATCH (document)-[:HAS_GRAPH]->(example)
RETURN first, link, second, next_link, third, size(graphs) AS documents, coalesce(document.title, document.id) AS title
