// How many documents have each step of a schema?
// title: Steps of a schema
// columns: schema, role, step, documents, examples
// text: A word of the name of a schema. Left empty, the one with most documents is chosen.
// if none: No document follows a schema yet. `causegraph induce` makes the schemas of this library.
// if no match: No schema has these words in its name. `causegraph schemas` lists them.
<<schema>>
MATCH (schema)-[:HAS_NODE]->(step)
WITH schema, step ORDER BY step.position
RETURN schema.name AS schema, step.role AS role, step.name AS step, step.support AS documents, step.examples[..3] AS examples
