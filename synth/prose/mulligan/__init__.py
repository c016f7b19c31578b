"""The Mulligan game in words."""
