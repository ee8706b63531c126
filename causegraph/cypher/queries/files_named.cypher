// The files that hold documents, and whose path ends in $name.
MATCH (document:Causegraph:Document)
WHERE replace(document.text_file, '\\', '/') ENDS WITH '/' + $name
RETURN DISTINCT document.text_file AS file ORDER BY file LIMIT 6
