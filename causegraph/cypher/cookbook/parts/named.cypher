WITH reduce(query = '', each IN words | query + ' +name:"' + replace(replace(each, '\\', ' '), '"', ' ') + '"') AS query
WHERE query <> ''
CALL db.index.fulltext.queryNodes('causegraph_node_words', query) YIELD node AS event
WHERE event:Causegraph AND all(each IN words WHERE each + ' ' + toLower(event.name) =~ recurs)
