// Which chains end at an event, and does each make it more or less likely?
// text: "flood"
MATCH (effect:Causegraph:Event) WHERE toLower(effect.name) CONTAINS toLower($text)
MATCH chain = (first:CausalNode)-[r:ENABLES|BLOCKS WHERE r.modality IN ['asserted', 'suspected'] AND coalesce(r.subrelation, '') <> 'WITHOUT_EFFECT']->{1,4}(effect)
WHERE all(node IN nodes(chain) WHERE single(same IN nodes(chain) WHERE same = node))
RETURN [node IN nodes(chain) | node.name] AS chain,
  reduce(sign = 1, link IN r | CASE type(link) WHEN 'BLOCKS' THEN -sign ELSE sign END) AS sign,
  round(reduce(p = 1.0, link IN r | p * link.confidence), 2) AS confidence
ORDER BY coalesce(confidence, -1.0) DESC LIMIT 50
