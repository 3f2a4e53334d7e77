"""Writes __init__.pyi in a built package, with a typed keyword for each option in the library's table."""

import ast
import importlib.util
import sys
from pathlib import Path

TYPES = {
    "flag": "bool",
    "integer": "int",
    "number": "float",
    "path": "PathLike",
    "text": "PathLike | float | Sequence[Any] | npt.NDArray[Any]",
}

Option = tuple[str, str, list[str], bool]


def annotation_of(option: Option) -> ast.expr:
    _, kind, choices, repeatable = option
    text = TYPES[kind]
    if choices:
        values = [*choices, *(int(choice) for choice in choices if choice.isdigit())]
        text = f"Literal{values!r}" + (" | bool" if "on" in choices else "")
    return ast.parse(f"{text} | Sequence[{text}] | None" if repeatable else f"{text} | None", mode="eval").body


def main() -> None:
    package = Path(sys.argv[1])
    # The native part alone, so that building needs no NumPy.
    spec = importlib.util.spec_from_file_location("_native", next(package.glob("_native*.so")))
    assert spec is not None
    native = importlib.util.module_from_spec(spec)

    tree = ast.parse((package / "__init__.py").read_text())
    tree.body = [node for node in tree.body if not (isinstance(node, ast.FunctionDef) and node.name.startswith("_"))]
    tree.body.insert(1, ast.parse("from typing import Literal").body[0])
    for node in ast.walk(tree):
        if isinstance(node, ast.AnnAssign):
            node.value = None
        if not isinstance(node, ast.FunctionDef):
            continue
        node.body = [*node.body[: 1 if ast.get_docstring(node) else 0], ast.Expr(ast.Constant(...))]
        if node.args.kwarg is not None:
            node.args.kwarg = None
            for option in native.options(node.name):
                node.args.kwonlyargs.append(ast.arg(option[0].replace("-", "_"), annotation_of(option)))
                node.args.kw_defaults.append(ast.Constant(None))
    (package / "__init__.pyi").write_text(ast.unparse(tree) + "\n")


if __name__ == "__main__":
    main()
