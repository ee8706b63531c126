// Where does one document say ENABLES and another BLOCKS?
// title: Conflicting links
// columns: cause, effect, enables_in, blocks_in
// if none: No two documents join the same cause and effect, one by ENABLES and the other by BLOCKS.
MATCH (cause:Causegraph:Concept)<-[:REFERS_TO]-()-[:BLOCKS]->()-[:REFERS_TO]->(effect)
WITH DISTINCT cause, effect
MATCH (cause)<-[:REFERS_TO]-(event)-[r:ENABLES|BLOCKS]->()-[:REFERS_TO]->(effect)
WHERE r.modality IN ['asserted', 'suspected'] AND coalesce(r.subrelation, '') <> 'WITHOUT_EFFECT'
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(event)
WITH cause, effect, count(DISTINCT document) AS documents,
  collect(DISTINCT CASE type(r) WHEN 'ENABLES' THEN coalesce(document.title, document.id) END)[..3] AS enables_in,
  collect(DISTINCT CASE type(r) WHEN 'BLOCKS' THEN coalesce(document.title, document.id) END)[..3] AS blocks_in
WHERE documents > 1 AND enables_in <> [] AND blocks_in <> []
RETURN cause.name AS cause, effect.name AS effect, enables_in, blocks_in ORDER BY documents DESC LIMIT 50
