"""The private Neo4j: fetch, configure, start, stop."""
