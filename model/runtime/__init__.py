"""The trained model in use: ONNX graphs and NumPy, which start in a fraction of the time that torch takes."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import, and sends telemetry without it
