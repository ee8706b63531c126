// Which chains end at an event, and does each make it more or less likely?
// title: Chains to an event
// columns: chain, sign, confidence, title
// text: A word of an event. Left empty, the commonest kind of outcome is chosen.
// if none: This library has no link that is told as a fact.
// if no match: No event that a chain leads to has these words in its name. `causegraph why` also looks by meaning.
<<events: EXISTS { ()-[r:ENABLES|BLOCKS]->(event) WHERE r.modality IN ['asserted', 'suspected'] AND coalesce(r.subrelation, '') <> 'WITHOUT_EFFECT' }>>
MATCH way = ()-[r:ENABLES|BLOCKS WHERE r.modality IN ['asserted', 'suspected'] AND coalesce(r.subrelation, '') <> 'WITHOUT_EFFECT']->{1,4}(event)
WHERE all(node IN nodes(way) WHERE single(same IN nodes(way) WHERE same = node))
WITH event, way, r, round(reduce(p = 1.0, link IN r | p * link.confidence), 2) AS confidence
ORDER BY coalesce(confidence, -1.0) DESC LIMIT 50
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(event)
RETURN [node IN nodes(way) | node.name] AS chain,
  reduce(sign = 1, link IN r | CASE type(link) WHEN 'BLOCKS' THEN -sign ELSE sign END) AS sign,
  confidence, coalesce(document.title, document.id) AS title
