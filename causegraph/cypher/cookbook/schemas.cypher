// Which schemas do the documents follow?
// title: Schemas in use
// columns: schema, source, documents, titles, id
// if none: No document follows a schema yet. `causegraph induce` makes the schemas of this library.
MATCH (schema:Causegraph:SchemaGraph)<-[found:MATCHES]-()<-[:HAS_GRAPH]-(document)
WITH schema, document ORDER BY found.score DESC
WITH schema, collect(document) AS told
RETURN schema.name AS schema, schema.source AS source, size(told) AS documents,
  [document IN told[..2] | coalesce(document.title, document.id)] AS titles, schema.id AS id
ORDER BY documents DESC, id LIMIT 100
