"""Games written as a Python function: loading, exploring and encoding them."""
