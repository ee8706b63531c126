// Every document's id.
MATCH (document:Causegraph:Document)
RETURN document.id AS id ORDER BY id
