// What led straight to an event, and which sentence says so?
// text: "flood"
MATCH (document:Causegraph:Document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(effect)<-[r:ENABLES]-(cause)
WHERE toLower(effect.name) CONTAINS toLower($text) AND r.modality IN ['asserted', 'suspected']
RETURN cause.name AS cause, effect.name AS effect, r.confidence AS confidence, r.evidence AS quotes,
  document.id AS document
ORDER BY coalesce(confidence, -1.0) DESC LIMIT 50
