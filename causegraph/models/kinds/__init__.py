"""The model that puts events, kinds and questions in one space."""
