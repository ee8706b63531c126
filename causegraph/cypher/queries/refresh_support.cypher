// Count again, from INSTANCE_OF, the documents behind each step and link of the schemas $uids.
UNWIND $uids AS uid
MATCH (:Causegraph {uid: uid})-[:HAS_NODE]->(step:Causegraph:SchemaNode)
SET step.support = COUNT {
  MATCH (step)<-[:INSTANCE_OF]-(:Causegraph)<-[:HAS_NODE]-(graph:Causegraph)
  RETURN DISTINCT graph
}
WITH step
MATCH (step)-[link:ENABLES|BLOCKS]->(next:Causegraph)
SET link.support = COUNT {
  MATCH (step)<-[:INSTANCE_OF]-(cause:Causegraph)-[told:ENABLES|BLOCKS]->(effect:Causegraph)
  WHERE type(told) = type(link) AND coalesce(told.modality, 'asserted') IN ['asserted', 'suspected']
    AND coalesce(told.subrelation, '') <> 'WITHOUT_EFFECT'
    AND next IN [(effect)-[:INSTANCE_OF]->(role) | role]
  MATCH (cause)<-[:HAS_NODE]-(graph:Causegraph)
  RETURN DISTINCT graph
}
