"""The client for a large model of the user's own."""
