"""What an analyst looks at or takes away: pages, Neo4j Browser's guide and exports."""
