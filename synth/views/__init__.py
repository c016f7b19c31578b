"""Strategies and verdicts as people read them."""
