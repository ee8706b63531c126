// What led straight to an event, and which sentence says so?
// title: Direct causes
// columns: cause, effect, confidence, quotes, title, document
// text: A word of an event. Left empty, the commonest kind of outcome is chosen.
// if none: This library has no ENABLES link that is told as a fact.
// if no match: No event with a cause has these words in its name. `causegraph why` also looks by meaning.
<<events: EXISTS { ()-[r:ENABLES]->(event) WHERE r.modality IN ['asserted', 'suspected'] AND coalesce(r.subrelation, '') <> 'WITHOUT_EFFECT' }>>
MATCH (cause)-[r:ENABLES]->(event)
WHERE r.modality IN ['asserted', 'suspected'] AND coalesce(r.subrelation, '') <> 'WITHOUT_EFFECT'
WITH cause, r, event ORDER BY coalesce(r.confidence, -1.0) DESC LIMIT 50
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(event)
RETURN cause.name AS cause, event.name AS effect, r.confidence AS confidence, r.evidence AS quotes,
  coalesce(document.title, document.id) AS title, document.id AS document
