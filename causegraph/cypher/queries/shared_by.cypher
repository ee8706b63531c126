// The clusters and concepts that the documents $uids have a part in.
UNWIND $uids AS uid
MATCH (:Causegraph {uid: uid})-[:HAS_GRAPH]->(graph:Causegraph)
MATCH (graph)-[:HAS_NODE*0..1]->(:Causegraph)-[:IN_CLUSTER|REFERS_TO]->(shared:Causegraph)
RETURN DISTINCT shared.uid AS uid
