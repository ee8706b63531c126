// Which groups of like stories are there?
// title: Clusters of stories
// columns: name, size, title, id
// if none: This library has no clusters. `causegraph cluster` makes them.
MATCH (cluster:Causegraph:Cluster)-[:HAS_PROTOTYPE]->()<-[:HAS_GRAPH]-(document)
RETURN cluster.name AS name, cluster.size AS size, coalesce(document.title, document.id) AS title, cluster.id AS id
ORDER BY size DESC, id
