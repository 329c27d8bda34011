"""Browse and search the tweets, act on them, and see one tweet or one entity in full."""
