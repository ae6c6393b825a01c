"""A module for each family of file formats. Each turns bytes into a `Reading`."""
