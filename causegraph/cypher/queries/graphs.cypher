// The documents $uids in full, with their nodes and links but no vectors.
UNWIND $uids AS uid
MATCH (document:Causegraph {uid: uid})-[:HAS_GRAPH]->(graph:Causegraph)
RETURN properties(document) AS document, graph {.provenance, .triggers} AS graph,
  COLLECT {
    MATCH (graph)-[:HAS_NODE]->(node:Causegraph)
    RETURN node {.*, embedding: null, is_event: node:Event} ORDER BY node.position
  } AS nodes,
  COLLECT {
    MATCH (graph)-[:HAS_NODE]->(cause:Causegraph)-[link:ENABLES|BLOCKS]->(effect:Causegraph)
    WHERE (graph)-[:HAS_NODE]->(effect)
    RETURN link {.*, source: cause.key, target: effect.key, relation: type(link)}
    ORDER BY link.position
  } AS links
