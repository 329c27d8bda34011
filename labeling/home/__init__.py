"""A study's overview, which draws on every other capability."""
