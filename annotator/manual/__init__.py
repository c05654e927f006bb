"""The documentation, inside the site."""
