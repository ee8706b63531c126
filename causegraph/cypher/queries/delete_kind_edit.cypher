// Take back an edit of the kinds.
MATCH (edit:Causegraph {uid: $uid})
DETACH DELETE edit
