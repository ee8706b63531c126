"""Extraction and embedding. Knows nothing of Neo4j."""
