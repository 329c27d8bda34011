"""Write a study's gold, and the work behind it, to files."""
