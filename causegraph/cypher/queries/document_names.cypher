// The ids of the documents whose id, file name or title is $name.
MATCH (document:Causegraph:Document)
WHERE $name IN [document.id, document.title] OR replace(document.id, '\\', '/') ENDS WITH '/' + $name
RETURN document.id AS id ORDER BY id LIMIT 6
