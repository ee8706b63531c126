MATCH (document:Causegraph:Document)
WITH document, toLower(coalesce(document.title, '') + ' ' + CASE WHEN text CONTAINS '/' THEN document.id ELSE document.file_key END) AS names,
  text, words, recurs
WHERE document.id = text OR all(each IN words WHERE names CONTAINS left(each, 3) AND each + ' ' + names =~ recurs)
