"""Checks the GPU path's translations, and measures its speed. Nothing is downloaded."""
