"""The untrusted half of each family of games. `family.py` says what a family must provide."""
