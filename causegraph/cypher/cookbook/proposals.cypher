// Which fixes were only proposed?
MATCH (document:Causegraph:Document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(fix)-[r:BLOCKS {modality: 'hypothetical'}]->(trouble)
RETURN fix.name AS fix, trouble.name AS against, r.evidence AS quotes, document.id AS document LIMIT 50
