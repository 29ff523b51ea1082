"""Ways to turn a float OpenVINO graph into an int8 one. Neither needs calibration data."""

import contextlib
import io
import logging

import numpy as np

from fauxto.encoders.quiet_openvino import ops, ov

# Without VNNI, two 8-bit products are added in 16 bits. 2 x 255 x 63 is the most that can't overflow.
_WEIGHT_LEVELS = 63


def int8_weights(model: ov.Model) -> ov.Model:
    """Store weights in 8 bits. On a CPU with VNNI, OpenVINO then quantises activations in small groups."""
    logging.getLogger("torch.utils.cpp_extension").setLevel(logging.ERROR)  # NNCF makes it warn of a missing GPU.
    import nncf

    nncf.set_log_level(logging.ERROR)
    with contextlib.redirect_stdout(io.StringIO()):  # NNCF's progress bar has no switch.
        return nncf.compress_weights(model, mode=nncf.CompressWeightsMode.INT8_ASYM)


def int8_tokens(model: ov.Model) -> ov.Model:
    """Run each linear layer in integers, with each token scaled by its own range.

    A few tokens of a transformer hold values a hundred times the others', which is why one scale
    for a whole tensor breaks it. The layer becomes a 1 x 1 convolution, because that is OpenVINO's
    only fast integer kernel on AVX2.
    """
    quantised: dict[ov.Output, tuple[ov.Node, ov.Node, ov.Node]] = {}
    for node in model.get_ordered_ops():
        if node.get_type_name() != "MatMul" or not node.get_attributes()["transpose_b"]:
            continue
        tokens, weights = node.input_value(0), node.input_value(1).get_node()
        if weights.get_type_name() != "Constant" or len(tokens.get_partial_shape()) != 3:
            continue
        if tokens not in quantised:  # Query, key and value share their input.
            quantised[tokens] = _to_bytes(tokens, weights.data.shape[1])
        node.output(0).replace(_linear(tokens, weights.data, *quantised[tokens]).output(0))
    model.validate_nodes_and_infer_types()
    return _int8_tables(_sigmoid_gelu(model))


def _to_bytes(tokens: ov.Output, width: int) -> tuple[ov.Node, ov.Node, ov.Node]:
    """Each token as `low + span * levels`, with `levels` in 256 steps from 0 to 1, laid out as a picture."""
    low = ops.reduce_min(tokens, [2], True)
    span = ops.maximum(ops.subtract(ops.reduce_max(tokens, [2], True), low), np.float32(1e-12))
    zero, one, step = np.float32(0), np.float32(1), ops.multiply(span, np.float32(1 / 255))
    # Zero must fall on a step. Most values are near it, and their rounding errors would otherwise add up.
    low = ops.multiply(ops.round(ops.divide(low, step), "half_to_even"), step)
    unit = ops.multiply(ops.subtract(tokens, low), ops.divide(one, span))
    levels = ops.fake_quantize(unit, zero, one, zero, one, 256)
    return ops.transpose(ops.reshape(levels, [1, 1, -1, width], False), [0, 3, 1, 2]), low, span


def _linear(tokens: ov.Output, weights: np.ndarray, levels: ov.Node, low: ov.Node, span: ov.Node) -> ov.Node:
    integers, scale = _rounded(weights, _WEIGHT_LEVELS)
    kernel = ops.multiply(ops.convert(ops.constant(integers[..., None, None]), "f32"), scale[..., None, None])
    product = ops.transpose(ops.convolution(levels, kernel, [1, 1], [0, 0], [0, 0], [1, 1]), [0, 2, 3, 1])
    shape = ops.concat([ops.gather(ops.shape_of(tokens), [0, 1], 0), ops.constant([len(weights)], np.int64)], 0)
    row_sums = (integers * scale).sum(1)
    return ops.add(ops.multiply(ops.reshape(product, shape, False), span), ops.multiply(low, row_sums))


def _sigmoid_gelu(model: ov.Model) -> ov.Model:
    """Write GELU's tanh as the sigmoid that it equals, which OpenVINO computes several times faster on AVX2."""
    slope = 2 * np.sqrt(2 / np.pi)
    for node in model.get_ordered_ops():
        if node.get_type_name() == "Gelu" and node.get_attributes()["approximation_mode"].lower() == "tanh":
            x = node.input_value(0)
            inner = ops.add(ops.multiply(ops.multiply(x, x), np.float32(0.044715 * slope)), np.float32(slope))
            node.output(0).replace(ops.multiply(x, ops.sigmoid(ops.multiply(x, inner))).output(0))
    return model


def _int8_tables(model: ov.Model) -> ov.Model:
    """Store token embeddings in 8 bits: they are two thirds of a multilingual text tower."""
    for node in model.get_ordered_ops():
        table = node.input_value(0).get_node() if node.get_type_name() == "Gather" else None
        if table and table.get_type_name() == "Constant" and table.data.ndim == 2 and table.data.dtype == np.float32:
            integers, scale = _rounded(table.data, 127)
            ids = node.input_value(1)
            rows = ops.convert(ops.gather(ops.constant(integers), ids, 0), "f32")
            node.output(0).replace(ops.multiply(rows, ops.gather(ops.constant(scale), ids, 0)).output(0))
    return model


def _rounded(matrix: np.ndarray, levels: int) -> tuple[np.ndarray, np.ndarray]:
    scale = np.maximum(np.abs(matrix).max(1, keepdims=True), 1e-12) / np.float32(levels)
    return np.rint(matrix / scale).astype(np.int8), scale
