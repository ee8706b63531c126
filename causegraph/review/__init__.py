"""An analyst's corrections, and their replay on every later graph."""
