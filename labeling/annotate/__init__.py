"""The labelling screen, and turning answers into votes."""
