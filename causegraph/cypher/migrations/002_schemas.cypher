// Format 2. A format 1 library's graph vectors are replaced when they are first needed.
// A low ef_construction makes writes faster. The graphs' indexes keep their recall with it; the nodes' would not.
CREATE VECTOR INDEX causegraph_graph_story IF NOT EXISTS FOR (n:InstanceGraph) ON n.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine', `vector.hnsw.ef_construction`: 32}};

CREATE VECTOR INDEX causegraph_graph_structure IF NOT EXISTS FOR (n:InstanceGraph) ON n.structure_embedding
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine', `vector.hnsw.ef_construction`: 32}};

CREATE VECTOR INDEX causegraph_graph_text IF NOT EXISTS FOR (n:InstanceGraph) ON n.text_embedding
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine', `vector.hnsw.ef_construction`: 32}};

CREATE VECTOR INDEX causegraph_schema_story IF NOT EXISTS FOR (n:SchemaGraph) ON n.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}};

MATCH (document:Causegraph:Document)
SET document.title_key = left(document.title, 200),
  document.file_key = left(last(split(replace(document.id, '\\', '/'), '/')), 200);

CREATE INDEX causegraph_title IF NOT EXISTS FOR (n:Causegraph) ON n.title_key;

CREATE INDEX causegraph_file IF NOT EXISTS FOR (n:Causegraph) ON n.file_key;
