"""One file for each solver. Nothing here is trusted."""
