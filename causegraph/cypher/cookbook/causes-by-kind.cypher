// Which kinds of cause do the most documents name?
MATCH (graph:Causegraph:InstanceGraph)-[:HAS_NODE]->(cause)-[:OF_KIND]->()-[:SUBKIND_OF*0..]->(kind:Kind)
WHERE (cause.role = 'cause' OR cause.role IS NULL AND EXISTS { (cause)-[:ENABLES]->() })
  AND NOT coalesce(kind.part, '') IN ['harm', 'response']
RETURN kind.name AS kind, count(DISTINCT graph) AS documents, collect(DISTINCT cause.name)[..3] AS examples
ORDER BY documents DESC, kind LIMIT 25
