"""Running a rewritten copy of the rules from the middle, so that equal states are explored once."""
