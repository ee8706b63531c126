// What shape do many of the stories share? A schema, to draw.
// title: A schema
// columns: step, links, name, documents
// text: A word of the name of a schema. Left empty, the one with most documents is chosen.
// if none: No document follows a schema yet. `causegraph induce` makes the schemas of this library.
// if no match: No schema has these words in its name. `causegraph schemas` lists them.
<<schema>>
MATCH (schema)-[:HAS_NODE]->(step)
RETURN step, [link = (step)-[:ENABLES|BLOCKS]->() | link] AS links, schema.name AS name, followers AS documents
