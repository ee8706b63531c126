// Remove the event types that no event has, itself or through a subtype, bar the hierarchy's.
MATCH (type:Causegraph:EventType)
WHERE NOT coalesce(type.standard, false)
  AND NOT EXISTS { (type)<-[:SUBTYPE_OF*0..]-(:Causegraph)<-[:HAS_TYPE]-(:Causegraph) }
DETACH DELETE type
