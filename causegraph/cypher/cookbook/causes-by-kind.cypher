// Which kinds of cause do the most documents name?
// title: Causes by kind
// columns: kind, documents, examples, titles
// if none: No cause in this library has a kind yet. `causegraph kinds` gives events their kinds, and can add your own.
MATCH (kind:Causegraph:Kind)<-[:SUBKIND_OF*0..]-()<-[:OF_KIND {happened: true}]-(cause)
WHERE NOT coalesce(kind.part, '') IN ['harm', 'response']
  AND (cause.role = 'cause' OR cause.role IS NULL AND EXISTS { (cause)-[r:ENABLES]->() WHERE r.modality IN ['asserted', 'suspected'] })
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(cause)
WITH kind, collect(DISTINCT document) AS told, collect(DISTINCT cause.name)[..3] AS examples
ORDER BY size(told) DESC, kind.name LIMIT 25
RETURN kind.name AS kind, size(told) AS documents, examples, [document IN told[..2] | coalesce(document.title, document.id)] AS titles
