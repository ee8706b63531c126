// How much does the library hold?
// title: Size of the library
// columns: documents, events, participants, enables, blocks
// if none: This library is empty. `causegraph ingest` adds documents.
WITH COUNT { (:Causegraph:Document) } AS documents WHERE documents > 0
RETURN documents, COUNT { (:Causegraph:Event) } AS events, COUNT { (:Causegraph:Participant) } AS participants,
  COUNT { (:Causegraph:CausalNode)-[:ENABLES]->() } AS enables, COUNT { (:Causegraph:CausalNode)-[:BLOCKS]->() } AS blocks
