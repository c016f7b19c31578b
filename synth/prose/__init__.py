"""Every sentence that synth says of a game or a result. Its functions take data, and return text."""
