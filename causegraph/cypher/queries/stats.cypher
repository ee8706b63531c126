// How much the library holds. Event types count if they are in use.
RETURN COUNT { (:Causegraph:Document) } AS documents,
  COUNT { (:Causegraph:Event) } AS events,
  COUNT { (:Causegraph:Participant) } AS participants,
  COUNT { (:Causegraph:CausalNode)-[:ENABLES]->(:Causegraph) } AS enables,
  COUNT { (:Causegraph:CausalNode)-[:BLOCKS]->(:Causegraph) } AS blocks,
  COUNT {
    MATCH (type:Causegraph:EventType)
    WHERE EXISTS { (type)<-[:SUBTYPE_OF*0..]-(:Causegraph)<-[:HAS_TYPE]-(:Causegraph) }
  } AS event_types,
  COUNT { (:Causegraph:SchemaGraph) } AS schemas
