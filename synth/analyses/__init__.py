"""Questions whose answer is a figure or a table, not strategy-or-impossible."""
