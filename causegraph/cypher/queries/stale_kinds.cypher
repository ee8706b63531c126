// The graphs whose kinds are not those of $scheme, and whether their events are by $model.
MATCH (graph:Causegraph:InstanceGraph)
WHERE coalesce(graph.kind_scheme, '') <> $scheme
RETURN graph.id AS id, graph.content_sha256 AS content, coalesce(graph.event_model, '') = $model AS has_events
