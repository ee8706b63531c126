// One step of a walk: the $breadth surest links out of each of $uids, or into it if not $forward.
// Dismissed links, and those not known to reach $least_confidence, are left out; so are proposals unless
// $hypothetical, and failed causes unless $without_effect. $only_blocks leaves out ENABLES. If $across, the
// links of the same concept in other documents count too, and are marked `hop`.
// `remedy` marks a fix that was itself brought on by the failure that it ended.
UNWIND $uids AS uid
MATCH (start:Causegraph {uid: uid})
CALL (start) {
  CALL (start) {
    RETURN start AS node
    UNION
    MATCH (start)-[:REFERS_TO]->(:Causegraph)<-[:REFERS_TO]-(same:Causegraph)
    WHERE $across
    RETURN same AS node LIMIT 1000
  }
  MATCH (node)-[link:ENABLES|BLOCKS]-(other:Causegraph:CausalNode)
  WHERE (startNode(link) = node) = $forward AND other <> node
    AND coalesce(link.confidence, 0.0) >= $least_confidence
    AND coalesce(link.modality, '') <> 'dismissed'
    AND ($hypothetical OR coalesce(link.modality, '') <> 'hypothetical')
    AND ($without_effect OR coalesce(link.subrelation, '') <> 'WITHOUT_EFFECT')
    AND (NOT $only_blocks OR link:BLOCKS)
  RETURN node, link, other ORDER BY node = start DESC, coalesce(link.confidence, -1.0) DESC, other.uid LIMIT $breadth
}
WITH uid, link, other, node <> start AS hop, 'aside' IN [node.role, other.role] AS aside,
  startNode(link) AS cause, endNode(link) AS effect
MATCH (document:Causegraph)-[:HAS_GRAPH]->(:Causegraph)-[:HAS_NODE]->(other)
RETURN uid, other.uid AS other, other:Participant AS participant, hop,
  coalesce(aside, false) AS aside, coalesce(other.stated, false) AS stated,
  head([(other)-[:REFERS_TO]->(concept) | concept.uid]) AS concept,
  link:BLOCKS AND EXISTS { (effect)-[:ENABLES]->(cause) } AS remedy,
  {cause: cause.name, relation: type(link), effect: effect.name, subrelation: link.subrelation,
   modality: link.modality, confidence: link.confidence, quotes: link.evidence, pages: link.evidence_pages,
   document: document.id, id: cause.key + ':' + effect.key} AS link
