// Format 3. Some format 2 libraries were made before 002 had its last three statements, so they are repeated.
MATCH (document:Causegraph:Document)
WHERE document.file_key IS NULL
SET document.title_key = left(document.title, 200),
  document.file_key = left(last(split(replace(document.id, '\\', '/'), '/')), 200);

CREATE INDEX causegraph_title IF NOT EXISTS FOR (n:Causegraph) ON n.title_key;

CREATE INDEX causegraph_file IF NOT EXISTS FOR (n:Causegraph) ON n.file_key;

// The file that holds each document's text. For one that was imported, its id or its source names it.
MATCH (document:Causegraph:Document)-[:HAS_GRAPH]->(graph:Causegraph)
WHERE document.text_file IS NULL AND document.origin IS NOT NULL
WITH document, graph, '(/|[A-Za-z]:\\\\)' AS root
SET document.text_file = CASE
  WHEN document.id CONTAINS document.origin OR NOT document.origin =~ '(?i).*\\.(jsonl|ndjson)|<stdin>'
    THEN nullIf(document.origin, '<stdin>')
  WHEN document.id =~ root + '.*#\\d+' THEN left(document.id, size(document.id) - size(last(split(document.id, '#'))) - 1)
  WHEN document.source =~ root + '.*' THEN document.source
  WHEN graph.provenance <> '{}' THEN nullIf(document.origin, '<stdin>')
END;

CREATE INDEX causegraph_text_file IF NOT EXISTS FOR (n:Causegraph) ON n.text_file;

CREATE INDEX causegraph_text_checksum IF NOT EXISTS FOR (n:Causegraph) ON n.text_sha256;

CREATE FULLTEXT INDEX causegraph_document_words IF NOT EXISTS FOR (n:Document) ON EACH [n.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};

// Concepts are now keyed by lemmas, which Cypher cannot work out. They are joined again when first needed.
MATCH (library:Causegraph {uid: 'library'})
WHERE EXISTS { (:Causegraph:Document) }
SET library.stale_concepts = true;
