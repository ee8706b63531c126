// What is the graph of one document?
// text: "levee"
MATCH (document:Causegraph:Document)
WHERE toLower(document.id + ' ' + coalesce(document.title, '')) CONTAINS toLower($text)
WITH document ORDER BY document.id LIMIT 1
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(cause)
MATCH link = (cause)-[:ENABLES|BLOCKS]->()
RETURN link
