"""Which question goes to whom: slots, leases, routes and the random sample."""
