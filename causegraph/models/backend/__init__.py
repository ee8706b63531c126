"""What the networks run on: base models, adapters, devices and ONNX Runtime."""
