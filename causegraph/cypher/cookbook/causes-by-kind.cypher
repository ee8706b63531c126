// Which kinds of cause do the most documents name?
MATCH (graph:Causegraph:InstanceGraph)-[:HAS_NODE]->(cause {role: 'cause'})-[:OF_KIND]->()-[:SUBKIND_OF*0..]->(kind:Kind)
WHERE NOT coalesce(kind.part, '') IN ['harm', 'response']
RETURN kind.name AS kind, count(DISTINCT graph) AS documents, collect(DISTINCT cause.name)[..3] AS examples
ORDER BY documents DESC, kind LIMIT 25
