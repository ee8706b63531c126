// Remove the documents $uids, after their graphs.
UNWIND $uids AS uid
MATCH (document:Causegraph {uid: uid})
DETACH DELETE document
