// Every schema, with the vector of its topic.
MATCH (schema:Causegraph:SchemaGraph)
RETURN schema.id AS id, schema.text_embedding AS topic, schema.own_topic AS is_induced
ORDER BY id
