// Which safeguards did not work, or were themselves knocked out?
// title: Failed safeguards
// columns: safeguard, against, defeated_by, quotes, title
// if none: No BLOCKS link in this library is told as having failed or been blocked. `causegraph cookbook omissions` lists the safeguards that were missing.
MATCH (safeguard:Causegraph:CausalNode)-[r:BLOCKS]->(harm)
WHERE r.modality <> 'dismissed'
OPTIONAL MATCH (defeat)-[s:BLOCKS]->(safeguard)
WHERE s.modality IN ['asserted', 'suspected'] AND coalesce(s.subrelation, '') <> 'WITHOUT_EFFECT'
  // A trouble that was fixed is no safeguard, though it may block things too.
  AND coalesce(defeat.role, '') <> 'fix' AND NOT coalesce(safeguard.role, '') IN ['outcome', 'aftermath']
WITH safeguard, r, harm, defeat WHERE r.subrelation = 'WITHOUT_EFFECT' OR defeat IS NOT NULL
WITH * LIMIT 50
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(safeguard)
RETURN safeguard.name AS safeguard, harm.name AS against, defeat.name AS defeated_by, r.evidence AS quotes,
  coalesce(document.title, document.id) AS title
