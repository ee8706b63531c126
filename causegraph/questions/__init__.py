"""Find the event that a question names, walk its chains, and count over many documents."""
