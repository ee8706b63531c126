"""Stories and bow-ties as boxes and arrows, for the report and for files of their own."""
