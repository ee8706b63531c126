<<words>>
CALL (words, recurs) {
  <<named>>
  RETURN event
  UNION
  // With no word: the commonest kind of outcome, among up to 2,000 events.
  WITH 1 AS run WHERE words = []
  MATCH (event:Causegraph:CausalNode)
  WHERE <<condition>>
  WITH event LIMIT 2000
  OPTIONAL MATCH (event)-[:OF_KIND {happened: true}]->(kind)
  WITH kind, collect(event) AS events, sum(CASE event.role WHEN 'outcome' THEN 1 ELSE 0 END) AS outcomes
  ORDER BY kind IS NULL, outcomes DESC, size(events) DESC, kind.id LIMIT 1
  UNWIND events AS event
  RETURN event
}
