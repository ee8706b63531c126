// Remove the graphs of the documents $uids, with any schema that is an abstraction of one.
UNWIND $uids AS uid
MATCH (:Causegraph {uid: uid})-[:HAS_GRAPH]->(:Causegraph)<-[:ABSTRACTS*0..1]-(graph:Causegraph)
WITH collect(graph) AS graphs
UNWIND graphs AS graph
OPTIONAL MATCH (graph)-[:HAS_NODE]->(node:Causegraph)
DETACH DELETE node, graph
