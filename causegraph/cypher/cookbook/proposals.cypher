// Which fixes were only proposed?
// title: Proposed fixes
// columns: fix, against, quotes, title, document
// if none: No document in this library links a proposed fix to what it would block.
MATCH (fix:Causegraph:CausalNode)-[r:BLOCKS {modality: 'hypothetical'}]->(trouble)
WITH fix, r, trouble ORDER BY coalesce(r.confidence, -1.0) DESC LIMIT 50
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(fix)
RETURN fix.name AS fix, trouble.name AS against, r.evidence AS quotes, coalesce(document.title, document.id) AS title, document.id AS document
