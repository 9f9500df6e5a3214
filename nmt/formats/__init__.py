"""File -> blocks of text -> file, one module a format."""
