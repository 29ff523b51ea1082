"""OpenVINO with its telemetry off. Import OpenVINO from here, and NNCF only after this module."""

import sys

# OpenVINO and NNCF report usage when they are imported, unless this package is missing, when both
# use a stub. Hiding it affects this process alone, where their opt-out would edit the user's home.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402
import openvino.opset13 as ops  # noqa: E402

__all__ = ["ops", "ov"]
