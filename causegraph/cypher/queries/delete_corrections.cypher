// Remove the Correction nodes of the documents $uids. Each document also lists its own, as JSON.
UNWIND $uids AS uid
MATCH (:Causegraph {uid: uid})-[:HAS_CORRECTION]->(correction:Causegraph)
DETACH DELETE correction
