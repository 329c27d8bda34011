"""Accounts: signing in, one-time links, API tokens and the page of a study's people."""
