"""Adapting a model to a team's own translations, from their file to a bundle that serves."""
