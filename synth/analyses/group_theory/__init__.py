"""Safe guesses in Group Theory, a match by e_is_cool and elara from The Genius: Contractual Obligation."""
