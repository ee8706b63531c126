// Name the concepts $uids by the nodes that they still have, and remove those that have none.
UNWIND $uids AS uid
MATCH (concept:Causegraph {uid: uid})
WHERE concept:Concept
CALL (concept) {
  MATCH (concept)<-[refers:REFERS_TO]-(:Causegraph)
  RETURN min(refers.name) AS name
}
SET concept.name = name
WITH concept, name
WHERE name IS NULL
DETACH DELETE concept
