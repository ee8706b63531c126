// Which documents are there? The first 100, by title.
// title: Documents
// columns: title, date, outcome, links, document
// text: A word of a title or a file name. Left empty, any document is listed.
// if none: This library is empty. `causegraph ingest` adds documents.
// if no match: No document has these words in its title or its file name.
<<words>>
<<titled>>
WITH document, coalesce(document.title, document.id) AS title ORDER BY title LIMIT 100
MATCH (document)-[:HAS_GRAPH]->(graph)
RETURN title, document.date AS date, head([(graph)-[:HAS_NODE]->(event {role: 'outcome'}) | event.name]) AS outcome,
  COUNT { (graph)-[:HAS_NODE]->()-[:ENABLES|BLOCKS]->() } AS links, document.id AS document
