"""How annotators do on practice cards and hidden checks."""
