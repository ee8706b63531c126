// Which safeguards did not work, or were themselves knocked out?
MATCH (safeguard:Causegraph:CausalNode)-[r:BLOCKS]->(harm:CausalNode)
OPTIONAL MATCH (defeat:CausalNode)-[:BLOCKS]->(safeguard)
WITH safeguard, r, harm, defeat WHERE r.subrelation = 'WITHOUT_EFFECT' OR defeat IS NOT NULL
RETURN safeguard.name AS safeguard, harm.name AS against, defeat.name AS defeated_by, r.evidence AS quotes
LIMIT 50
