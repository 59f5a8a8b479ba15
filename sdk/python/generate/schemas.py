"""JSON Schemas as Python types."""

import json
import keyword
import textwrap
from typing import Any

Json = dict[str, Any]

SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


def referent(reference: Json) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def wrap(text: str) -> list[str]:
    """Lines that fit a method's docstring."""
    return textwrap.wrap(text.replace("\\", "\\\\").replace('"', "'"), 82)


class Types:
    """Writes the `types` module, with each definition after those that it uses."""

    def __init__(self, schemas: Json) -> None:
        self.schemas = schemas
        self.definitions: dict[str, str] = {}

    def module(self) -> str:
        imports = "from typing import Any, Literal, NotRequired, TypeAlias, TypedDict, final"
        docstring = '"""The JSON of the API, with its own keys."""'
        return "\n\n".join([docstring, imports, *self.definitions.values()])

    def named(self, name: str) -> str:
        if name not in self.definitions:
            self._define(name, self.schemas[name])
        return name

    def annotation(self, schema: Json, name: str, *, argument: bool = False) -> str:
        """`name` is for an object that has none. An argument is written outside this module."""
        prefix = "types." if argument else ""
        if "$ref" in schema:
            return prefix + self.named(referent(schema))
        if variants := schema.get("anyOf") or schema.get("oneOf"):
            return " | ".join(
                self.annotation(variant, f"{name}{number}", argument=argument)
                for number, variant in enumerate(variants, 1)
            )
        if "enum" in schema or "const" in schema:
            return f"Literal{schema.get('enum') or [schema['const']]!r}"
        match schema.get("type"):
            case None:
                return "Any"
            case [*kinds]:
                return " | ".join(
                    self.annotation(schema | {"type": kind}, name, argument=argument)
                    for kind in kinds
                )
            case "array":
                item = self.annotation(schema["items"], f"{name}Item", argument=argument)
                return f"Sequence[{item}]" if argument else f"list[{item}]"
            case "object" if "properties" in schema:
                self.definitions[name] = self._typed_dict(name, schema)
                return prefix + name
            case "object":
                values = schema.get("additionalProperties")
                values = values if isinstance(values, dict) else {}
                return f"dict[str, {self.annotation(values, f'{name}Value', argument=argument)}]"
            case kind:
                return SCALARS[kind]

    def _define(self, name: str, schema: Json) -> None:
        if "properties" in schema and "anyOf" in schema:
            schema = {"anyOf": [self._merge(variant, schema) for variant in schema["anyOf"]]}
        annotation = self.annotation(schema, name)
        self.definitions.setdefault(name, f"{name}: TypeAlias = {annotation}")

    def _merge(self, variant: Json, shared: Json) -> Json:
        """A TypedDict cannot be intersected with a union, so each variant gets the shared keys."""
        variant = self.schemas[referent(variant)] if "$ref" in variant else variant
        return variant | {
            "properties": variant["properties"] | shared["properties"],
            "required": variant.get("required", []) + shared.get("required", []),
        }

    def _typed_dict(self, name: str, schema: Json) -> str:
        fields = {}
        for key, field in schema["properties"].items():
            annotation = self.annotation(field, name + key[0].upper() + key[1:])
            is_required = key in schema.get("required", [])
            fields[key] = annotation if is_required else f"NotRequired[{annotation}]"
        if any(keyword.iskeyword(key) or not key.isidentifier() for key in fields):
            pairs = ", ".join(f"{json.dumps(key)}: {it}" for key, it in fields.items())
            return f'{name} = TypedDict("{name}", {{{pairs}}})'
        lines = docstring(wrap(schema.get("description", "")))
        for key, annotation in fields.items():
            description = schema["properties"][key].get("description", "")
            lines += [f"{key}: {annotation}", *docstring(wrap(description))]
        # Final, so that `"key" in reply` tells the variants of a union apart.
        return "\n    ".join([f"@final\nclass {name}(TypedDict):", *(lines or ["pass"])])


def docstring(lines: list[str]) -> list[str]:
    if len(lines) < 2:
        return [f'"""{line}"""' for line in lines]
    return [f'"""{lines[0]}', *lines[1:], '"""']
