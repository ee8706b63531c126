// What followed from an event? To draw.
// text: "rain"
MATCH (cause:Causegraph:CausalNode) WHERE toLower(cause.name) CONTAINS toLower($text)
MATCH chain = (cause)-[r:ENABLES|BLOCKS WHERE r.modality IN ['asserted', 'suspected']]->{1,3}()
RETURN chain LIMIT 50
