// About how many documents there are, which Neo4j knows without reading them.
MATCH (graph:InstanceGraph)
RETURN count(graph) AS count
