// Which chains of kinds recur in most documents, leaving out the aftermath?
// title: Motifs of kinds
// columns: motif, documents, example, title
// if none: No link between two kinds recurs in a second document. `causegraph ingest` adds more documents, and `causegraph motifs` also takes broader kinds.
MATCH (first:Causegraph:Kind)<-[:OF_KIND {happened: true}]-(a)-[r:ENABLES|BLOCKS]->(b)-[:OF_KIND {happened: true}]->(second)
WHERE first <> second AND r.modality IN ['asserted', 'suspected'] AND coalesce(r.subrelation, '') <> 'WITHOUT_EFFECT'
  AND coalesce(b.role, '') <> 'aftermath'
CALL (first, second, a, r, b) {
  RETURN [first.name, type(r), second.name] AS parts, [a, b] AS events
  UNION ALL
  MATCH (b)-[s:ENABLES|BLOCKS]->(c)-[:OF_KIND {happened: true}]->(third)
  WHERE NOT third IN [first, second] AND c <> a AND s.modality IN ['asserted', 'suspected'] AND coalesce(s.subrelation, '') <> 'WITHOUT_EFFECT'
    AND coalesce(c.role, '') <> 'aftermath'
  RETURN [first.name, type(r), second.name, type(s), third.name] AS parts, [a, b, c] AS events
}
MATCH (graph)-[:HAS_NODE]->(a)
WITH parts, count(DISTINCT graph) AS documents, head(collect(events)) AS events
WHERE documents > 1
// The ten commonest chains of two links, and then the ten commonest single links.
WITH parts, documents, events ORDER BY documents DESC, parts
WITH size(parts) AS length, collect({parts: parts, documents: documents, events: events})[..10] AS commonest
ORDER BY length DESC
UNWIND commonest AS each
WITH each, each.events[0] AS start
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(start)
RETURN reduce(motif = each.parts[0], at IN range(1, size(each.parts) - 1, 2) | motif + ' -' + each.parts[at] + '-> ' + each.parts[at + 1]) AS motif,
  each.documents AS documents, [event IN each.events | event.name] AS example, coalesce(document.title, document.id) AS title
