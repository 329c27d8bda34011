"""What every page and API call shares: access rules, errors, paging, charts and template tags."""
