// What followed from an event? To draw.
// title: Consequences
// columns: chain, title
// text: A word of an event. Left empty, the commonest kind of outcome is chosen.
// if none: This library has no link that is told as a fact.
// if no match: No event with an effect has these words in its name. `causegraph effects` also looks by meaning.
<<events: EXISTS { (event)-[r:ENABLES|BLOCKS]->() WHERE r.modality IN ['asserted', 'suspected'] }>>
MATCH chain = (event)-[r:ENABLES|BLOCKS WHERE r.modality IN ['asserted', 'suspected']]->{1,3}()
WITH event, chain LIMIT 50
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(event)
RETURN chain, coalesce(document.title, document.id) AS title
