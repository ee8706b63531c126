// What is stored for each of $uids: where it was read from, checksums of its parts, and its corrections.
UNWIND $uids AS uid
MATCH (document:Causegraph {uid: uid})-[:HAS_GRAPH]->(graph:Causegraph)
RETURN document.id AS id, document.origin AS origin, document.text_file AS text_file,
       document.text_sha256 AS text, graph.input_sha256 AS input, graph.content_sha256 AS content,
       coalesce(document.corrections, '[]') AS corrections
