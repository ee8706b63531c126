<<words>>
// The document with that id, or else with the words in its title or file name, or else in an event.
CALL (text, words, recurs) {
  WITH 1 AS run WHERE words <> []
  <<titled>>
  MATCH (document)-[:HAS_GRAPH]->(graph)
  WHERE <<condition>>
  RETURN document, graph, CASE WHEN document.id = text THEN 0 WHEN text IN [document.title, document.file_key] THEN 1 ELSE 2 END AS fit
  ORDER BY fit LIMIT 300
  UNION
  <<named>>
  MATCH (document:Document)-[:HAS_GRAPH]->(graph)-[:HAS_NODE]->(event)
  WHERE <<condition>>
  RETURN document, graph, CASE event.role WHEN 'outcome' THEN 3 ELSE 4 END AS fit LIMIT 300
  UNION
  WITH 1 AS run WHERE words = []
  MATCH (document:Causegraph:Document)-[:HAS_GRAPH]->(graph)
  WHERE <<condition>>
  RETURN document, graph, 0 AS fit LIMIT 300
}
// Of those, the easiest to read: about five sure links, in one piece, between short names, from a cause to an outcome.
OPTIONAL MATCH (graph)-[:HAS_NODE]->(node)-[link:ENABLES|BLOCKS]-()
WITH document, graph, fit, count(DISTINCT link) AS links, count(DISTINCT node) AS nodes,
  avg(size(node.name)) AS letters, avg(coalesce(link.confidence, 0.5)) AS sure,
  count(DISTINCT CASE WHEN node.role IN ['cause', 'step', 'outcome', 'fix'] THEN node.role END) AS roles
WITH document, graph, coalesce(document.title, document.id) AS title
ORDER BY fit, links < 3,
  abs(links - 5) / 2.0 + CASE WHEN nodes > links + 1 THEN 3 ELSE 0 END + letters / 8 - 20 * sure - 2 * roles, document.id
LIMIT 1
