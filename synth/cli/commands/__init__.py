"""One module for each command. Each imports its work late, which keeps start-up quick."""
