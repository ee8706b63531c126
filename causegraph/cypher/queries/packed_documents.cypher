// The documents of the files whose paths start with $folder, which is a zip file's path and a slash.
MATCH (document:Causegraph)
WHERE document.text_file STARTS WITH $folder
RETURN document.id AS id ORDER BY id
