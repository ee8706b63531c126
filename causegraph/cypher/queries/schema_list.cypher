// Every schema, with its size and the number of documents that follow it.
MATCH (schema:Causegraph:SchemaGraph)
RETURN schema.id AS id, schema.name AS name, schema.source AS source,
  COUNT { (schema)-[:HAS_NODE]->(:Causegraph) } AS steps,
  COUNT { (schema)-[:HAS_NODE]->(:Causegraph)-[:ENABLES|BLOCKS]->(:Causegraph) } AS links,
  COUNT { (schema)<-[:MATCHES]-(:Causegraph) } AS documents,
  EXISTS { (schema)-[:ABSTRACTS]->(:Causegraph) } AS abstraction, coalesce(schema.family, false) AS family
ORDER BY documents DESC, id
