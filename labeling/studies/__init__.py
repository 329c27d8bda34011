"""Studies: their settings, label scheme, guidelines, members and log."""
