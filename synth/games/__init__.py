"""The families of games: for each, its spec, its rules and its formulations."""
