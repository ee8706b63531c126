// Change the $properties of the library's own node.
MATCH (library:Causegraph {uid: 'library'})
SET library += $properties
