// One document, if the library has any.
MATCH (document:Causegraph:Document)
RETURN document.id AS id LIMIT 1
