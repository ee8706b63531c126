"""The HTML report: one offline page on a document or on the library."""
