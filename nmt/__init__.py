"""The translation library. It knows nothing of HTTP, training or exporting."""
