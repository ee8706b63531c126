// Which chains of event types recur in most documents?
MATCH (graph:Causegraph:InstanceGraph)-[:HAS_NODE]->(a:Event)-[r:ENABLES|BLOCKS]->(b:Event)-[s:ENABLES|BLOCKS]->(c:Event)
WHERE a.type IS NOT NULL AND b.type IS NOT NULL AND c.type IS NOT NULL AND a <> c
  AND NOT 'dismissed' IN [r.modality, s.modality]
RETURN a.type AS first, type(r) AS link, b.type AS second, type(s) AS next_link, c.type AS third,
  count(DISTINCT graph) AS documents
ORDER BY documents DESC LIMIT 25
