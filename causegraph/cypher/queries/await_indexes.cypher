// Wait until the library's own indexes can be queried.
UNWIND $names AS name
CALL db.awaitIndex(name, 3600)
