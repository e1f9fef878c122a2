"""Tools for working on Fleshwound. They are not shipped in the wheel."""
