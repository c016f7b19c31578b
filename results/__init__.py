"""Checked results and benchmark figures, with the code that makes them. The product never reads this."""
