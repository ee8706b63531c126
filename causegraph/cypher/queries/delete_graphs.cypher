// Remove the graphs of the documents $uids.
UNWIND $uids AS uid
MATCH (:Causegraph {uid: uid})-[:HAS_GRAPH]->(graph:Causegraph)
OPTIONAL MATCH (graph)-[:HAS_NODE]->(node:Causegraph)
DETACH DELETE node, graph
