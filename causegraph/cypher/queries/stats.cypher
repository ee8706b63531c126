// How much the library holds.
RETURN COUNT { (:Causegraph:Document) } AS documents,
  COUNT { (:Causegraph:Event) } AS events,
  COUNT { (:Causegraph:Participant) } AS participants,
  COUNT { (:Causegraph:CausalNode)-[:ENABLES]->(:Causegraph) } AS enables,
  COUNT { (:Causegraph:CausalNode)-[:BLOCKS]->(:Causegraph) } AS blocks,
  COUNT { (:Causegraph:EventType) } AS event_types
