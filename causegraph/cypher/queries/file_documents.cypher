// The documents whose text is in the file $file.
MATCH (document:Causegraph {text_file: $file})
RETURN document.id AS id, document.text_sha256 AS text ORDER BY id
