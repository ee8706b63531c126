// Format 1. Every statement can be run again, so an interrupted migration is simply repeated.
CREATE CONSTRAINT causegraph_uid IF NOT EXISTS FOR (n:Causegraph) REQUIRE n.uid IS UNIQUE;

CREATE VECTOR INDEX causegraph_node_meaning IF NOT EXISTS FOR (n:CausalNode) ON n.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}};

CREATE FULLTEXT INDEX causegraph_node_words IF NOT EXISTS FOR (n:CausalNode) ON EACH [n.name, n.phrases]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};
