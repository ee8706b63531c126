// What is the whole graph of one document? To draw.
// title: A whole story
// columns: link, story, title
// text: A word of a title or an event, or an id. Left empty, a short story is chosen.
// if none: This library has no link. `causegraph ingest` adds documents.
// if no match: No document with links has these words in its title, its file name or an event.
<<story: EXISTS { (graph)-[:HAS_NODE]->()-[:ENABLES|BLOCKS]->() }>>
WITH document, graph, title, COLLECT {
  MATCH (graph)-[:HAS_NODE]->(cause)
  MATCH link = (cause)-[:ENABLES|BLOCKS]->()
  RETURN link
} AS links
UNWIND range(0, size(links) - 1) AS at
RETURN links[at] AS link, CASE WHEN at > 0 THEN null WHEN document.title IS NULL THEN graph ELSE document END AS story, title
