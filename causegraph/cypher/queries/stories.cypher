// The documents $uids as they are counted: each with its events, its nodes and, if $links, its links.
// They come in one row, as the driver is slow to make many.
UNWIND $uids AS uid
MATCH (document:Causegraph {uid: uid})-[:HAS_GRAPH]->(graph:Causegraph)
RETURN collect({
  document: [document.id, document.title, document.text, document.date, document.date_source, document.text_file, document.metadata],
  events: graph.event_embedding,
  nodes: [(graph)-[:HAS_NODE]->(node) |
    [node.position, node.key, node.name, node.role, node.negated, node.type, node:Participant]],
  links: CASE WHEN $links THEN [(graph)-[:HAS_NODE]->(cause)-[link:ENABLES|BLOCKS]->(effect) |
    [cause.key, effect.key, type(link), link.subrelation, link.modality, link.confidence, link.salient,
     link.evidence_starts, link.evidence_ends]] ELSE [] END
}) AS stories
