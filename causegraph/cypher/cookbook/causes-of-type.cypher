// What causes events of a type, or of any type under it?
// title: Causes of an event type
// columns: cause, effect, type, title
// type: An event type, such as Damaging. Left empty, the commonest is chosen.
// if none: No event with a cause has a type. `causegraph ingest` gives events their types, which an imported graph may lack.
// if no match: No event with a cause is of this type.
MATCH (chosen:Causegraph:EventType)
WHERE trim($type) = '' OR toLower(chosen.name) = replace(toLower(trim($type)), ' ', '_')
WITH chosen, COUNT { (chosen)<-[:HAS_TYPE]-(event) WHERE EXISTS { ()-[:ENABLES]->(event) } } AS events
ORDER BY events DESC, chosen.name LIMIT 1
MATCH (chosen)<-[:SUBTYPE_OF*0..]-(narrow)<-[:HAS_TYPE]-(effect)<-[r:ENABLES WHERE r.modality <> 'dismissed']-(cause)
WITH cause, effect, narrow LIMIT 50
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(effect)
RETURN cause.name AS cause, effect.name AS effect, narrow.name AS type, coalesce(document.title, document.id) AS title
