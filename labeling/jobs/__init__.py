"""Background jobs: their kinds, running them, and getting them to a worker."""
