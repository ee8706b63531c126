"""Turn any extractor's candidate links into a finished graph."""
