// One document, or one schema that is not a starter, if the library has any.
MATCH (own:Causegraph&(Document|SchemaGraph))
WHERE own:Document OR coalesce(own.source, '') <> 'starter'
RETURN own.id AS id LIMIT 1
