"""Decision tables that always win, or a checkable proof that none exist."""
