// What are the root causes of an event: those that nothing else explains?
// title: Root causes
// columns: root, effect, quotes, title, document
// text: A word of an event. Left empty, the commonest kind of outcome is chosen.
// if none: The events that were chosen have no root cause within four links, or the library has no ENABLES link that is told as a fact.
// if no match: No event with a root cause within four links has these words in its name. `causegraph why` also looks by meaning.
<<events: EXISTS { ()-[r:ENABLES]->(event) WHERE r.modality IN ['asserted', 'suspected'] AND coalesce(r.subrelation, '') <> 'WITHOUT_EFFECT' }>>
MATCH (root)-[r:ENABLES WHERE r.modality IN ['asserted', 'suspected'] AND coalesce(r.subrelation, '') <> 'WITHOUT_EFFECT']->{1,4}(event)
WHERE NOT EXISTS { ()-[s:ENABLES]->(root) WHERE s.modality IN ['asserted', 'suspected'] AND coalesce(s.subrelation, '') <> 'WITHOUT_EFFECT' }
WITH DISTINCT root, event, r[0].evidence AS quotes LIMIT 50
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(root)
RETURN root.name AS root, event.name AS effect, quotes, coalesce(document.title, document.id) AS title, document.id AS document
