// For each of the graphs $uids, its vector $property, if one is named, and the words of its story.
UNWIND $uids AS uid
MATCH (document:Causegraph)-[:HAS_GRAPH]->(graph:Causegraph {uid: uid})
RETURN graph.id AS id, CASE WHEN $property <> '' THEN graph[$property] END AS vector,
  CASE WHEN $property = '' THEN [(graph)-[:HAS_NODE]->(node) | node.name] END AS names,
  document.title AS title
