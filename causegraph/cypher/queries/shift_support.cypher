// Add $by to the support of each step and link of a schema that the graphs $uids are behind.
// It counts as refresh_support does, but in these graphs alone.
UNWIND $uids AS uid
MATCH (graph:Causegraph {uid: uid})
CALL (graph) {
  MATCH (graph)-[:HAS_NODE]->(:Causegraph)-[:INSTANCE_OF]->(step:Causegraph)
  WITH DISTINCT step
  SET step.support = step.support + $by
}
CALL (graph) {
  MATCH (graph)-[:HAS_NODE]->(cause:Causegraph)-[told:ENABLES|BLOCKS]->(effect:Causegraph)
  WHERE coalesce(told.modality, 'asserted') IN ['asserted', 'suspected'] AND coalesce(told.subrelation, '') <> 'WITHOUT_EFFECT'
  WITH told, cause, [(effect)-[:INSTANCE_OF]->(role) | role] AS roles
  MATCH (cause)-[:INSTANCE_OF]->(:Causegraph)-[link:ENABLES|BLOCKS]->(next:Causegraph)
  WHERE type(link) = type(told) AND next IN roles
  WITH DISTINCT link
  SET link.support = link.support + $by
}
