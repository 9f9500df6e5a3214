"""Training, evaluation and studies."""
