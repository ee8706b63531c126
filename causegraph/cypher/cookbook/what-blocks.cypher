// What blocks an event: really, in vain, or only in a proposal?
// title: What blocks an event
// columns: blocker, event, how, modality, quotes, title
// text: A word of an event. Left empty, the commonest kind of blocked outcome is chosen.
// if none: This library has no BLOCKS link.
// if no match: No event that something blocks has these words in its name. `causegraph stops` also looks by meaning.
<<events: EXISTS { ()-[:BLOCKS]->(event) }>>
MATCH (blocker)-[r:BLOCKS]->(event)
WITH blocker, r, event ORDER BY coalesce(r.confidence, -1.0) DESC LIMIT 50
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(event)
RETURN blocker.name AS blocker, event.name AS event, r.subrelation AS how, r.modality AS modality,
  r.evidence AS quotes, coalesce(document.title, document.id) AS title
