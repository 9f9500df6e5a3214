"""One configurable Transformer and the five architectures arranged from it."""
