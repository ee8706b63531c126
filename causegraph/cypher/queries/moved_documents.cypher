// The documents that had one of the ids $names before their file was moved.
MATCH (document:Causegraph:Document)
WHERE any(id IN document.former_ids WHERE id IN $names)
RETURN document.id AS id ORDER BY id LIMIT 6
