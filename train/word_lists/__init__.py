"""Recipes for the word lists in `nmt/languages/`."""
