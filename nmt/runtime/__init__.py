"""Running a model as "encode, then step": on PyTorch, TorchScript or ONNX Runtime."""
