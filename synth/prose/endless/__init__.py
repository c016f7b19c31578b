"""The endless casino in words."""
