"""Find a key that was typed twice in a dict.

Python keeps only the last entry under a key, so the first survives only in the caller's source.
A name is followed back to its dict only where there is no doubt about what it holds.
"""

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType

from executing import Source

from .trees import repeated

# These bind names of their own, with no statement to show it.
_INLINE_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def key_typed_twice(parameter: str, frame: FrameType) -> str | None:
    """A repeated key, as it was typed, in the dict that the frame was given as `parameter`."""
    for literal in _given(parameter, frame):
        keys = filter(_is_fixed, filter(None, literal.keys))
        if key := repeated(map(ast.unparse, keys)):
            return key
    return None


def _given(parameter: str, frame: FrameType) -> Iterator[ast.Dict]:
    """The dicts written in the argument that the frame's caller gave for a parameter."""
    caller = frame.f_back
    if not caller or not isinstance(call := Source.executing(caller).node, ast.Call):
        return
    arguments = {keyword.arg: keyword.value for keyword in call.keywords}
    if not any(isinstance(argument, ast.Starred) for argument in call.args):
        names = frame.f_code.co_varnames[: frame.f_code.co_argcount]
        arguments.update(zip((name for name in names if name != "self"), call.args))
    if argument := arguments.get(parameter):
        earlier = list(_before(call, caller))
        if not _is_mended(argument, earlier, caller):
            yield from _literals(argument, earlier, caller)


def _literals(expr: ast.expr, earlier: list[ast.AST], frame: FrameType) -> Iterator[ast.Dict]:
    """The dicts that make up `expr`. `earlier` has the code that came before it, latest first."""
    parts = []
    if isinstance(expr, ast.Name):
        yield from _held(expr.id, earlier, frame)
    elif isinstance(expr, ast.BinOp):
        parts = [expr.left, expr.right]
    elif isinstance(expr, ast.Dict):
        yield expr
        parts = [value for key, value in zip(expr.keys, expr.values) if not key]  # {**others}
    for part in parts:
        yield from _literals(part, earlier, frame)


def _held(name: str, earlier: list[ast.AST], frame: FrameType) -> Iterator[ast.Dict]:
    """The dicts that make up what the name was last bound to."""
    binding = _binding(name, earlier)
    if isinstance(binding, ast.arguments):
        yield from _given(name, frame)
    elif isinstance(binding, ast.Assign | ast.AnnAssign | ast.AugAssign) and binding.value:
        earlier = earlier[earlier.index(binding) + 1 :]
        yield from _literals(binding.value, earlier, frame)
        if isinstance(binding, ast.AugAssign):
            yield from _held(name, earlier, frame)


def _before(node: ast.AST, frame: FrameType) -> Iterator[ast.AST]:
    """What may have bound a name before `node`, latest first, back to the start of its scope."""
    while parent := getattr(node, "parent", None):
        for _, block in ast.iter_fields(parent):
            if isinstance(node, ast.stmt) and isinstance(block, list) and node in block:
                yield from reversed(block[: block.index(node)])
        if isinstance(parent, _INLINE_SCOPES):
            return
        if isinstance(parent, ast.FunctionDef | ast.AsyncFunctionDef):
            yield parent.args
            return
        if isinstance(node, ast.stmt) and isinstance(parent, ast.stmt):
            yield parent  # a loop may bind the name further down, too
        node = parent
    for cell in reversed(frame.f_globals.get("_ih", [])[:-1]):  # a notebook's earlier cells
        yield from reversed(_statements(cell))


def _statements(cell: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError):
        return ast.parse(cell).body
    return []


def _binding(name: str, earlier: list[ast.AST]) -> ast.AST | None:
    return next((code for code in earlier if name in _bound(code)), None)


def _bound(code: ast.AST) -> set[str]:
    if isinstance(code, ast.arguments):
        return {node.arg for node in ast.walk(code) if isinstance(node, ast.arg)}
    names = (node for node in ast.walk(code) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _is_fixed(key: ast.expr) -> bool:
    """A call, such as next(names), may give another key each time."""
    return not any(isinstance(node, ast.Call | ast.NamedExpr) for node in ast.walk(key))


def _is_mended(argument: ast.expr, earlier: list[ast.AST], frame: FrameType) -> bool:
    """Whether a dict from an earlier cell now lacks nothing. A magic can bind a name unseen."""
    if not isinstance(argument, ast.Name):
        return False
    binding = _binding(argument.id, earlier)
    if not isinstance(binding, ast.Assign) or not isinstance(binding.value, ast.Dict):
        return False
    if hasattr(binding, "parent"):  # only the source that is running has these links
        return False
    keys = binding.value.keys
    return None not in keys and len(frame.f_locals.get(argument.id, ())) >= len(keys)
