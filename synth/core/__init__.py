"""The nouns that every layer shares, and the referee."""
