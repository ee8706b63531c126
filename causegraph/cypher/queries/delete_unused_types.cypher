// Remove the event types that no event has, itself or through a subtype.
MATCH (type:Causegraph:EventType)
WHERE NOT EXISTS { (type)<-[:SUBTYPE_OF*0..]-(:Causegraph)<-[:HAS_TYPE]-(:Causegraph) }
DETACH DELETE type
