<<words>>
// Of the schemas with the words in their name, the one that most documents follow.
MATCH (schema:Causegraph:SchemaGraph)
WHERE all(each IN words WHERE each + ' ' + toLower(schema.name + ' ' + schema.id) =~ recurs)
WITH schema, text, words, COUNT { (schema)<-[:MATCHES]-() } AS followers
WHERE words <> [] OR followers > 0
WITH schema, followers
ORDER BY schema.id = text DESC, coalesce(schema.source, '') = 'induced' DESC, followers DESC, schema.id LIMIT 1
