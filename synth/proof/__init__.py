"""Lowering to clauses, and the certificate checkers."""
