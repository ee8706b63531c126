// What blocks an event: really, in vain, or only in a proposal?
// text: "flood"
MATCH (blocker:Causegraph:CausalNode)-[r:BLOCKS]->(event:CausalNode)
WHERE toLower(event.name) CONTAINS toLower($text)
RETURN blocker.name AS blocker, event.name AS event, r.subrelation AS how, r.modality AS modality,
  r.evidence AS quotes
LIMIT 50
