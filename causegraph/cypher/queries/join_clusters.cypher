// Put the graphs $rows into their clusters.
UNWIND $rows AS row
MATCH (graph:Causegraph {uid: row.graph})
MATCH (cluster:Causegraph {uid: row.cluster})
CREATE (graph)-[:IN_CLUSTER {typicality: row.typicality}]->(cluster)
