"""Back an installation up into one archive, and restore it on either database."""
