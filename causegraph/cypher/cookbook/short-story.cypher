// What happened in one story? Its outcome and the seven nearest events, to draw.
// title: A short story
// columns: links, story, title
// text: A word of a title or an event, or an id. Left empty, a short story is chosen.
// if none: This library has no link. `causegraph ingest` adds documents.
// if no match: No document with links has these words in its title, its file name or an event.
<<story: EXISTS { (graph)-[:HAS_NODE]->()-[:ENABLES|BLOCKS]->() }>>
MATCH (graph)-[:HAS_NODE]->(centre)-[:ENABLES|BLOCKS]-()
WITH document, graph, title, centre, count(*) AS degree
ORDER BY coalesce(centre.role, '') = 'outcome' DESC, degree DESC, centre.position LIMIT 1
MATCH way = ALL SHORTEST (centre)-[hops:ENABLES|BLOCKS]-{1,4}(other WHERE other <> centre)
// What leads to the outcome comes before what leads away from it, and facts before proposals.
WITH document, graph, title, other, way, coalesce(last(hops).confidence, 0.0) AS confidence,
  length(way) + 2 * size([at IN range(0, length(way) - 1) WHERE startNode(hops[at]) = nodes(way)[at]])
  + 4 * size([each IN hops WHERE each.modality IN ['hypothetical', 'dismissed']]) AS distance
ORDER BY distance, confidence DESC, other.position
WITH document, graph, title, other, collect(way)[0] AS way, min(distance) AS distance, max(confidence) AS confidence
ORDER BY distance, confidence DESC, other.position LIMIT 7
RETURN collect(way) AS links, CASE WHEN document.title IS NULL THEN graph ELSE document END AS story, title
