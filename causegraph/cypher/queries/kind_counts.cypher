// For each kind in use, the documents in which it, or a narrower one, happened.
MATCH (kind:Causegraph:Kind)<-[:SUBKIND_OF*0..]-(:Causegraph)<-[member:OF_KIND|TELLS_OF]-(:Causegraph)<-[:HAS_NODE*0..1]-(graph:InstanceGraph)
WHERE member.happened
RETURN kind.id AS id, count(DISTINCT graph) AS documents
