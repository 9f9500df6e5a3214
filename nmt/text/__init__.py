"""From text to model input: sentences, subwords and context windows."""
