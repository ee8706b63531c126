"""The Cypher files, and the code that runs them. Knows nothing of the models."""
