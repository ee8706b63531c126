// How many nodes and relationships the library has, which Neo4j knows without reading them.
CALL () { MATCH (node:Causegraph) RETURN count(node) AS nodes }
CALL () { MATCH (:Causegraph)-[link]->() RETURN count(link) AS links }
RETURN [nodes, links] AS tally
