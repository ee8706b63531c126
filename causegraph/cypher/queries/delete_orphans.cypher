// Remove what is left of documents, graphs and schemas that were deleted in Cypher.
// Returns the nodes whose counts and names may now be wrong.
CALL () {
  MATCH (graph:Causegraph:InstanceGraph)
  WHERE NOT EXISTS { (graph)<-[:HAS_GRAPH]-(:Causegraph) }
  MATCH (graph)<-[:ABSTRACTS*0..1]-(gone:Causegraph)
  WITH collect(gone) AS graphs
  FOREACH (graph IN graphs | DETACH DELETE graph)
}
CALL () {
  MATCH (part:Causegraph&(CausalNode|SchemaNode|Correction))
  WHERE NOT EXISTS { (part)<-[:HAS_NODE|HAS_CORRECTION]-(:Causegraph) }
  DETACH DELETE part
}
RETURN COLLECT { MATCH (shared:Causegraph&(SchemaGraph|Cluster|Concept)) RETURN shared.uid } AS uids
