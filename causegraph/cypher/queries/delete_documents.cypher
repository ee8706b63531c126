// Remove the documents $uids, whose graphs are gone, and the edits of kinds that moved their nodes.
UNWIND $uids AS uid
MATCH (document:Causegraph {uid: uid})
FOREACH (edit IN [(document)-[:HAS_KIND_EDIT]->(edit:Causegraph) | edit] | DETACH DELETE edit)
DETACH DELETE document
