// The ids of the documents whose file name or title is $name. The keys are cut to fit an index.
CALL () {
  MATCH (document:Causegraph {title_key: left($name, 200)})
  WHERE document.title = $name
  RETURN document
  UNION
  MATCH (document:Causegraph {file_key: left(last(split($name, '/')), 200)})
  WHERE replace(document.id, '\\', '/') ENDS WITH '/' + $name
  RETURN document
}
RETURN document.id AS id ORDER BY id LIMIT 6
