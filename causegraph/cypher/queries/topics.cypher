// The vector of the text of each of the graphs $uids.
UNWIND $uids AS uid
MATCH (graph:Causegraph {uid: uid})
RETURN graph.id AS id, graph.text_embedding AS topic
