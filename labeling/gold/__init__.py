"""Gold labels: the rules that give them, and the exports and releases that carry them."""
