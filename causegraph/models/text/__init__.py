"""Text as sentences, words and windows, and the little English that names need."""
