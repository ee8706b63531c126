// The library's format version and the models behind its vectors. No row: a new library.
MATCH (library:Causegraph:CausegraphLibrary)
RETURN properties(library) AS library
