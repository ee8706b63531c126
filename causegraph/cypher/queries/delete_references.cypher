// Part the nodes of the graphs $uids from their concepts.
UNWIND $uids AS uid
MATCH (:Causegraph {uid: uid})-[:HAS_NODE]->(:Causegraph)-[refers:REFERS_TO]->(:Causegraph)
DELETE refers
