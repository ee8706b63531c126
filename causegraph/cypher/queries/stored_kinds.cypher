// The kinds that are in use.
MATCH (kind:Causegraph:Kind)
RETURN kind.id AS id, kind.name AS name, kind.source AS source, kind.phrases AS phrases
ORDER BY id
