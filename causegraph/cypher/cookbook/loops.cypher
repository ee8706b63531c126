// Where are the feedback loops? To draw.
// title: Feedback loops
// columns: loop, title
// if none: No chain of two or three links in this library comes back to its start.
MATCH loop = (event:Causegraph:Event)-[:ENABLES|BLOCKS]->{2,3}(event)
WHERE all(other IN nodes(loop) WHERE event.uid <= other.uid OR other:Participant)
WITH event, loop LIMIT 25
MATCH (document)-[:HAS_GRAPH]->()-[:HAS_NODE]->(event)
RETURN loop, coalesce(document.title, document.id) AS title
