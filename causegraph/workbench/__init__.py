"""What an analyst looks at: Neo4j Browser with its guide, and the HTML report."""
