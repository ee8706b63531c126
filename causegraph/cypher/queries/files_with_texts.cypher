// The other files that $file may have been: those with one of the checksums $texts, or with its $name.
CALL () {
  UNWIND $texts AS text
  CALL (text) {
    MATCH (document:Causegraph {text_sha256: text})
    RETURN document LIMIT 100
  }
  RETURN document
  UNION
  MATCH (document:Causegraph {file_key: left($name, 200)})
  WHERE NOT EXISTS { (:Causegraph {text_file: $file}) }
  RETURN document LIMIT 1000
}
WITH document WHERE document.text_file <> $file
RETURN document.text_file AS file, min(document.id) AS id,
  size([text IN collect(DISTINCT document.text_sha256) WHERE text IN $texts]) AS shared
