"""Judging tables and certificates as they are stored. Nothing here imports a solver."""
