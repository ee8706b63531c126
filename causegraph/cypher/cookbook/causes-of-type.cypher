// What causes events of a type, or of any type under it?
// type: "Change"
MATCH (:Causegraph:EventType {name: $type})<-[:SUBTYPE_OF*0..]-(type:EventType)<-[:HAS_TYPE]-(effect:Event)
MATCH (cause:CausalNode)-[r:ENABLES WHERE r.modality <> 'dismissed']->(effect)
RETURN cause.name AS cause, effect.name AS effect, type.name AS type LIMIT 50
