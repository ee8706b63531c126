// What are the root causes of an event: those that nothing else explains?
// text: "flood"
MATCH (effect:Causegraph:Event) WHERE toLower(effect.name) CONTAINS toLower($text)
MATCH (root:CausalNode)-[r:ENABLES WHERE r.modality IN ['asserted', 'suspected'] AND coalesce(r.subrelation, '') <> 'WITHOUT_EFFECT']->{1,4}(effect)
WHERE NOT EXISTS { ()-[:ENABLES]->(root) }
MATCH (document:Document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(root)
RETURN DISTINCT root.name AS root, effect.name AS effect, r[0].evidence AS quotes, document.id AS document
LIMIT 50
