// The documents $uids, without their graphs.
UNWIND $uids AS uid
MATCH (document:Causegraph {uid: uid})
RETURN document {.id, .title, .text, .date, .date_source, .metadata} AS document
