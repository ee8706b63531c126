// The graphs and schemas whose vectors are not by $model.
MATCH (graph:Causegraph&(InstanceGraph|SchemaGraph))
WHERE coalesce(graph.vector_model, '') <> $model
RETURN graph.id AS id, graph:SchemaGraph AS is_schema
