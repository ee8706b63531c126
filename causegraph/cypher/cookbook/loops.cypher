// Where are the feedback loops? To draw.
MATCH loop = (event:Causegraph:Event)-[:ENABLES|BLOCKS]->{2,3}(event)
RETURN loop LIMIT 25
