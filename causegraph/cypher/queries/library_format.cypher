// The library's format version and the model behind its vectors. No row: a new library.
MATCH (library:Causegraph:CausegraphLibrary)
RETURN library.format AS format, library.node_vector_model AS model,
       library.node_vector_dimension AS dimension
