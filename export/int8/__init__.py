"""The int8 graphs for ONNX Runtime on the CPU. These modules replace parts of a model before it is traced."""
