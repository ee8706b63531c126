// The documents dated from $since to $until whose source has $source in it. Null sets no limit.
// A date such as 2019-03 is in range if any day of it is. Metadata comes only if $metadata.
MATCH (document:Causegraph:Document)
WHERE ($since IS NULL OR document.date >= left($since, size(document.date)))
  AND ($until IS NULL OR left(document.date, size($until)) <= $until)
  AND (coalesce($since, $until) IS NULL OR document.date =~ '\\d{4}(-.*)?')
  AND ($source IS NULL OR any(place IN [document.source, document.origin] WHERE toLower(place) CONTAINS toLower($source)))
RETURN document.id AS id, CASE WHEN $metadata THEN document.metadata END AS metadata
