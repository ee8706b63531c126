// One step of a walk: the $breadth surest links out of each of $uids, or into it if not $forward.
// Links below $least_confidence are left out; so are proposals unless $hypothetical, and failed
// causes unless $without_effect. $only_blocks leaves out ENABLES.
// `remedy` marks a fix that was itself brought on by the failure that it ended.
UNWIND $uids AS uid
MATCH (node:Causegraph {uid: uid})
CALL (node) {
  MATCH (node)-[link:ENABLES|BLOCKS]-(other:Causegraph:CausalNode)
  WHERE (startNode(link) = node) = $forward AND other <> node
    AND coalesce(link.confidence, 1.0) >= $least_confidence
    AND ($hypothetical OR coalesce(link.modality, '') <> 'hypothetical')
    AND ($without_effect OR coalesce(link.subrelation, '') <> 'WITHOUT_EFFECT')
    AND (NOT $only_blocks OR link:BLOCKS)
  RETURN link, other ORDER BY coalesce(link.confidence, 1.0) DESC, other.uid LIMIT $breadth
}
WITH uid, link, other, startNode(link) AS cause, endNode(link) AS effect
RETURN uid, other.uid AS other, other:Participant AS participant,
  link:BLOCKS AND EXISTS { (effect)-[:ENABLES]->(cause) } AS remedy,
  {cause: cause.name, relation: type(link), effect: effect.name, subrelation: link.subrelation,
   modality: link.modality, confidence: link.confidence, quotes: link.evidence} AS link
