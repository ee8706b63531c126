// Taken first in each write. Writers then queue, and cannot deadlock on shared nodes.
MATCH (library:Causegraph {uid: 'library'})
SET library.lock = true
REMOVE library.lock
RETURN properties(library) AS library
