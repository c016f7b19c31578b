"""The casino in words."""
