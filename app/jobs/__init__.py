"""Translations that outlive their request, and the server too."""
