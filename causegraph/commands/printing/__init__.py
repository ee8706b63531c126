"""Print results as tables, JSON or CSV."""
