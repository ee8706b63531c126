// Name the concepts $uids by the nodes that they still have, and remove those that have none.
// A name that a node still bears is still the first in order, as a write only ever lowers it.
UNWIND $uids AS uid
MATCH (concept:Causegraph {uid: uid})
WHERE concept:Concept
  AND NOT EXISTS { (concept)<-[refers:REFERS_TO]-(:Causegraph) WHERE refers.name = concept.name }
CALL (concept) {
  MATCH (concept)<-[refers:REFERS_TO]-(:Causegraph)
  RETURN min(refers.name) AS name
}
SET concept.name = name
WITH concept, name
WHERE name IS NULL
DETACH DELETE concept
