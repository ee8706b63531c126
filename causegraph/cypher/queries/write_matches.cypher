// Store the matches $rows, and the step that each node plays. A match that is there already stays.
UNWIND $rows AS row
MATCH (graph:Causegraph {uid: row.graph})
MATCH (schema:Causegraph {uid: row.schema})
WHERE NOT (graph)-[:MATCHES]->(schema)
CREATE (graph)-[:MATCHES {score: row.score, founder: row.founder}]->(schema)
WITH graph, row
MATCH (graph)-[:HAS_NODE]->(node:Causegraph)
WITH node, row.roles[node.key] AS role
MATCH (step:Causegraph {uid: role})
CREATE (node)-[:INSTANCE_OF]->(step)
