// The events that fit no kind of the catalogue or the user's, with the kind that was discovered for them, if any.
MATCH (node:Causegraph:Event)
WHERE NOT EXISTS { (node)-[:OF_KIND]->(kind) WHERE kind.source <> 'discovered' }
MATCH (graph:Causegraph)-[:HAS_NODE]->(node)
RETURN node.uid AS uid, node.name AS name, node.negated AS negated, graph.uid AS graph,
  node.phrases[0] AS phrase, [node.phrase_starts[0], node.mention_starts[0], node.mention_ends[0]] AS offsets,
  head([(node)-[:OF_KIND]->(kind) | kind.id]) AS kind
