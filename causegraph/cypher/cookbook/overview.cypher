// What is in the library? A sample of its chains, to draw.
MATCH chain = (:Causegraph:CausalNode)-[:ENABLES|BLOCKS]->{1,2}(:Causegraph:CausalNode)
RETURN chain LIMIT 40
