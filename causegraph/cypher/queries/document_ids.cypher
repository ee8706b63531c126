// Every document's id. They come in one row, as the driver is slow to make many.
MATCH (document:Causegraph:Document)
WITH document.id AS id ORDER BY id
RETURN collect(id) AS ids
