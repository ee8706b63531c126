// Replace the library's clusters with $rows.
CALL () { MATCH (old:Causegraph:Cluster) DETACH DELETE old }
UNWIND $rows AS row
CREATE (cluster:Causegraph:Cluster)
SET cluster = row.properties
WITH cluster, row
UNWIND row.members AS member
MATCH (graph:Causegraph {uid: member.uid})
CREATE (graph)-[:IN_CLUSTER {typicality: member.typicality}]->(cluster)
