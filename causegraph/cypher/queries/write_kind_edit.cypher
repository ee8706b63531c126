// Add an edit of the kinds after the others. If it is of the document $document, it goes when that does.
OPTIONAL MATCH (other:Causegraph:KindEdit)
WITH coalesce(max(other.position), -1) + 1 AS position
CREATE (edit:Causegraph:KindEdit {uid: $uid, id: $id, description: $description, record: $record, position: position})
WITH edit
MATCH (document:Causegraph {uid: $document})
CREATE (document)-[:HAS_KIND_EDIT]->(edit)
