// For saying why a filter keeps nothing: how many documents there are, have a date, and have $source.
MATCH (document:Causegraph:Document)
WITH document, CASE WHEN document.date =~ '\\d{4}(-.*)?' THEN document.date END AS date
RETURN count(document) AS documents, count(date) AS dated, min(date) AS first, max(date) AS last,
  count(CASE WHEN any(place IN [document.source, document.origin] WHERE toLower(place) CONTAINS toLower($source)) THEN 1 END) AS sourced
