// Store the matches $rows, and the steps that each node plays. A match that is there already stays.
UNWIND $rows AS row
MATCH (graph:Causegraph {uid: row.graph})
MATCH (schema:Causegraph {uid: row.schema})
WHERE NOT (graph)-[:MATCHES]->(schema)
CREATE (graph)-[:MATCHES {score: row.score, founder: row.founder}]->(schema)
WITH graph, row
MATCH (graph)-[:HAS_NODE]->(node:Causegraph)
WITH node, coalesce(row.roles[node.key], []) AS roles
UNWIND range(0, size(roles) - 1) AS position
MATCH (step:Causegraph {uid: roles[position]})
CREATE (node)-[:INSTANCE_OF {position: position}]->(step)
