// Remove the kinds that no event has, itself or through a narrower kind.
MATCH (kind:Causegraph:Kind)
WHERE NOT EXISTS { (kind)<-[:SUBKIND_OF*0..]-(:Causegraph)<-[:OF_KIND|TELLS_OF]-(:Causegraph) }
DETACH DELETE kind
