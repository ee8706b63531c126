// Format 2. A format 1 library's graph vectors are replaced when they are first needed.
CREATE VECTOR INDEX causegraph_graph_story IF NOT EXISTS FOR (n:InstanceGraph) ON n.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}};

CREATE VECTOR INDEX causegraph_graph_structure IF NOT EXISTS FOR (n:InstanceGraph) ON n.structure_embedding
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}};

CREATE VECTOR INDEX causegraph_graph_text IF NOT EXISTS FOR (n:InstanceGraph) ON n.text_embedding
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}};

CREATE VECTOR INDEX causegraph_schema_story IF NOT EXISTS FOR (n:SchemaGraph) ON n.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}};
