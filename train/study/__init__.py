"""A grid of systems, trained and evaluated alike, and reported as tables and a chart."""
