"""`ingest` on Ray: the same stages, on many machines. Only the driver talks to Neo4j."""
