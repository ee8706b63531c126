"""Compare stories, match them to schemas, and find clusters, motifs and new schemas."""
