// The user's edits of the kinds, oldest first. A move has the document of its node.
MATCH (edit:Causegraph:KindEdit)
RETURN edit.record AS record, head([(document:Causegraph)-[:HAS_KIND_EDIT]->(edit) | document.id]) AS document
ORDER BY edit.position
