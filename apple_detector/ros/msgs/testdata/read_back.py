"""Reads serialized messages with rclpy, for rclpy_test.go.

Takes {type: base64} and gives {type: {"fields": ["path=value"], "data": base64}}.
"""

import json
import sys
from base64 import b64decode, b64encode
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from rclpy.serialization import deserialize_message, serialize_message


def load(name: str) -> Any:
    package, kind, interface = name.split("/")
    interface, _, part = interface.partition("_")
    found = getattr(import_module(f"{package}.{kind}"), interface)
    return getattr(found, part) if part else found


def fields(value: Any, path: str) -> Iterator[str]:
    if hasattr(value, "get_fields_and_field_types"):
        for name in value.get_fields_and_field_types():
            yield from fields(getattr(value, name), f"{path}.{name.replace('_', '')}")
    elif isinstance(value, bytes):
        yield f"{path}={ord(value)}"
    elif hasattr(value, "__len__") and not isinstance(value, str):
        for i, element in enumerate(value):
            yield from fields(element, f"{path}[{i}]")
    else:
        yield f"{path}={float(value):g}"


def read_back(name: str, data: str) -> dict[str, Any]:
    message = deserialize_message(b64decode(data), load(name))
    return {"fields": list(fields(message, "")), "data": b64encode(serialize_message(message)).decode()}


json.dump({name: read_back(name, data) for name, data in json.load(sys.stdin).items()}, sys.stdout)
