"""Mysterium as a noisy channel."""
