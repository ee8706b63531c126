// Record that migration $format is done. A new library's node vectors are by $model, of $dimension.
MERGE (library:Causegraph {uid: 'library'})
ON CREATE SET library:CausegraphLibrary, library.format = 0,
  library.node_vector_model = $model, library.node_vector_dimension = $dimension,
  library.graph_vector_dimension = $dimension
SET library.format = CASE WHEN library.format > $format THEN library.format ELSE $format END
