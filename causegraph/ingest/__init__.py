"""Take documents into a library: read, choose what changed, extract, embed and write."""
