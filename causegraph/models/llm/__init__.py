"""The client for an LLM of the user's own."""
