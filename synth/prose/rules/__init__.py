"""A rules file in words."""
