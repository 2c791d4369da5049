"""Rewrites a quantised network as it is best run: in integer operators, with each pixel's channels side by side.

ONNX Runtime would do most of this by itself at every start. But it would still take the picture as planes of floats,
and run the first layer in a slow kernel. No sum changes.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from referee.capture.arrays import Array

_CONTRIB = "com.microsoft"
_GROUP = 4  # pixels. The quick kernel needs a multiple of four channels.
_CHANNELS_LAST, _CHANNELS_FIRST = (0, 2, 3, 1), (0, 3, 1, 2)

Coded = tuple[str, ...]  # the names of a tensor of bytes, of its scale and of its zero


def arranged(quantised: onnx.ModelProto) -> onnx.ModelProto:
    """It takes any number of pictures, as bytes at the `scale` and `zero` in its metadata."""
    source = quantised.graph
    _, _, height, width = (side.dim_value for side in source.input[0].type.tensor_type.shape.dim)
    graph = _Graph(source)
    for node in source.node:
        graph.take(node)
    answer = graph.floats(source.output[0].name)
    sides = [side.dim_value for side in source.output[0].type.tensor_type.shape.dim[1:]]
    if len(sides) == 3:
        answer = graph.add("Transpose", [answer], perm=_CHANNELS_FIRST)
    used = {name for node in graph.nodes for name in node.input}
    made = helper.make_graph(
        graph.nodes,
        source.name,
        [helper.make_tensor_value_info("picture", TensorProto.UINT8, ["pictures", height, width, 3])],
        [helper.make_tensor_value_info(answer, TensorProto.FLOAT, ["pictures", *sides])],
        [numpy_helper.from_array(value, name) for name, value in graph.constants.items() if name in used],
    )
    versions = [helper.make_opsetid("", 13), helper.make_opsetid(_CONTRIB, 1)]
    model = helper.make_model(made, ir_version=quantised.ir_version, opset_imports=versions)
    scale, zero = (graph.constants[name].item() for name in graph.coding_of["picture"])
    helper.set_model_props(model, {"scale": str(scale), "zero": str(zero)})
    return model


class _Graph:
    """The source has an operator in floats between a DequantizeLinear and a QuantizeLinear for each one in integers."""

    def __init__(self, source: onnx.GraphProto) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, Array] = {one.name: numpy_helper.to_array(one) for one in source.initializer}
        self.coding_of = {node.input[0]: node.input[1:] for node in source.node if node.op_type == "QuantizeLinear"}
        self._coded: dict[str, Coded] = {"picture": ("picture", *self.coding_of["picture"])}  # by the source's names
        self._floats: dict[str, str] = {}

    def add(self, operator: str, inputs: list[str | Array], **attributes: Any) -> str:
        """Returns the name of its output."""
        output, names = f"{operator}{len(self.nodes)}", []
        for number, given in enumerate(inputs):
            names.append(given if isinstance(given, str) else f"{output}.{number}")
            if not isinstance(given, str):
                self.constants[names[-1]] = given
        domain = _CONTRIB if operator.startswith(("QLinear", "Nhwc")) else ""
        self.nodes.append(helper.make_node(operator, names, [output], output, domain=domain, **attributes))
        return output

    def floats(self, name: str) -> str:
        if name not in self._floats and name not in self.constants:
            self._floats[name] = self.add("DequantizeLinear", [*self._coded[name]])
        return self._floats.get(name, name)

    def take(self, node: onnx.NodeProto) -> None:
        (output,), given = node.output, node.input[0]
        attributes = {one.name: helper.get_attribute_value(one) for one in node.attribute}
        if {attributes.get("group", 1), *attributes.get("dilations", ())} != {1}:
            raise ValueError(f"{node.name} is grouped or dilated, which the web app cannot run")
        if node.op_type == "DequantizeLinear" and given in self.constants:
            self._coded[output] = tuple(node.input)
        elif node.op_type in ("QuantizeLinear", "DequantizeLinear"):
            self._coded[output] = self._coded[given]
        elif output in self.coding_of:
            self._coded[output] = (self._in_integers(node, attributes), *self.coding_of[output])
        else:
            self._floats[output] = self._in_floats(node, attributes)

    def _in_integers(self, node: onnx.NodeProto, attributes: dict[str, Any]) -> str:
        first, *others = (self._coded[name] for name in node.input if name in self._coded)
        coding = self.coding_of[node.output[0]]
        match node.op_type:
            case "Conv" if first[0] == "picture":
                return self._first_layer(first, others[0], coding, others[1][0], attributes)
            case "Conv":
                inputs = [*first, *others[0], *coding, others[1][0]]
                shape = {name: attributes[name] for name in ("strides", "pads")}
                return self.add("QLinearConv", inputs, channels_last=1, **shape)
            case "Add":
                return self.add("QLinearAdd", [*first, *others[0], *coding])
            case "Concat":
                return self.add("QLinearConcat", [*coding, *first, *(name for one in others for name in one)], axis=-1)
            case "Resize":
                scales = self.constants[node.input[2]][list(_CHANNELS_LAST)]
                moved = self.add("Resize", [first[0], "", scales], **attributes)
            case "MaxPool":
                moved = self.add("NhwcMaxPool", [first[0]], kernel_shape=attributes["kernel_shape"])
            case "Flatten":
                moved = self.add("Flatten", [self.add("Transpose", [first[0]], perm=_CHANNELS_FIRST)])
            case other:
                raise ValueError(f"{other} cannot be run in integers")
        if [self.constants[name] for name in first[1:]] == [self.constants[name] for name in coding]:
            return moved
        return self.add("QuantizeLinear", [self.add("DequantizeLinear", [moved, *first[1:]]), *coding])

    def _in_floats(self, node: onnx.NodeProto, attributes: dict[str, Any]) -> str:
        first, *others = (self.floats(name) for name in node.input)
        match node.op_type:
            case "Conv" | "Gemm":  # of one pixel, and with a row of weights for each output
                weights = self.constants[others[0]]
                product = self.add("MatMul", [first, weights.reshape(weights.shape[:2]).T])
                return self.add("Add", [product, others[1]])
            case "BatchNormalization":  # which follows a MatMul, and is folded into it
                gain, shift, mean, variance = (self.constants[name] for name in others)
                gain = gain / np.sqrt(variance + np.float32(attributes["epsilon"]))
                weights = self.nodes[-1].input[1]
                self.constants[weights] = self.constants[weights] * gain
                return self.add("Add", [first, shift - mean * gain])
            case "Flatten":  # of one pixel
                return self.add("Flatten", [first])
            case "Concat":
                return self.add("Concat", [first, *others], axis=-1)
            case "MatMul" | "Relu" | "Sigmoid" | "Mul":
                return self.add(node.op_type, [first, *others])
        raise ValueError(f"{node.op_type} cannot be run in floats")

    def _first_layer(self, picture: Coded, kernel: Coded, coding: list[str], bias: str, shape: dict[str, Any]) -> str:
        """Takes four pixels for one with twelve channels, and makes all the outputs that begin among them at once."""
        weights = self.constants[kernel[0]].transpose(_CHANNELS_LAST)
        (outputs, high, wide, _), stride, pad = weights.shape, shape["strides"][0], shape["pads"][0]
        each = _GROUP // stride
        groups = -(-(_GROUP - stride + wide) // _GROUP)  # that those outputs reach into
        spread = np.zeros((each, outputs, high, groups * _GROUP, 3), np.int8)
        for number in range(each):
            spread[number, :, :, number * stride : number * stride + wide] = weights
        spread = spread.reshape(each * outputs, high, groups, _GROUP * 3).transpose(_CHANNELS_FIRST)
        rows = self.add("Reshape", [picture[0], np.array([0, 0, -1])])
        if extra := (groups - 1) * _GROUP:
            rows = self.add("Pad", [rows, np.array([0, 0, pad, 0, 0, extra - pad]) * 3, picture[2]])
        grouped = self.add("Reshape", [rows, np.array([0, 0, -1, _GROUP * 3])])
        scales, zeros, biases = (np.tile(self.constants[name], each) for name in (*kernel[1:], bias))
        inputs: list[str | Array] = [grouped, *picture[1:], spread, scales, zeros, *coding, biases]
        made = self.add("QLinearConv", inputs, channels_last=1, strides=(stride, 1), pads=(pad, 0, pad, 0))
        return self.add("Reshape", [made, np.array([0, 0, -1, outputs])])
