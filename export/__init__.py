"""Verified ONNX and TorchScript bundles, and the catalogue of named models."""
