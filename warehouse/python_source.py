"""The Python source that some names depend on, found without importing it."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

Name = tuple[str, str]  # a module, and a name at its top level
EVERYTHING = "*"
_ON_IMPORT = ""  # stands for a module's statements that define no name


def source_of(names: Iterable[Name], root: Path, packages: tuple[str, ...]) -> list[str]:
    """The statements that define these names and all that they use, without comments or docstrings.

    Only modules within `packages` are followed.
    """
    found: dict[ast.stmt, str] = {}
    seen: set[Name] = set()
    wanted = list(names)
    while wanted:
        module, name = wanted.pop()
        if (module, name) in seen or not module.startswith(packages) or not (parsed := _parse(root, module)):
            continue
        seen.add((module, name))
        wanted += [(module, each) for each in (parsed if name == EVERYTHING else [_ON_IMPORT])]
        for statement in parsed.get(name, ()):
            found[statement] = module
            wanted += _uses(root, module, statement)
    return sorted(f"{module}\n{_text(statement)}" for statement, module in found.items())


@cache
def _parse(root: Path, module: str) -> dict[str, list[ast.stmt]] | None:
    """A module's statements, by the name that they define. Each imported name gets a statement of its own."""
    path = root.joinpath(*module.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    if not path.is_file():
        return None
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [s for s in body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]
    defined: dict[str, list[ast.stmt]] = defaultdict(list)
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                defined[alias.asname or alias.name].append(ast.ImportFrom(statement.module, [alias], 0))
        else:
            for name in _defines(statement) or [_ON_IMPORT]:
                defined[name].append(statement)
    return dict(defined)


def _defines(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Import(names=aliases):
            return [alias.asname or alias.name.partition(".")[0] for alias in aliases]
        case ast.Assign(targets=targets):
            return [node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]
        case ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
    return []


@cache
def _uses(root: Path, module: str, statement: ast.stmt) -> list[Name]:
    if _imported_module(root, statement):
        return []  # Only the attributes that are taken from it count.
    return list(_names_in(root, module, statement))


def _names_in(root: Path, module: str, node: ast.AST) -> Iterator[Name]:
    match node:
        case ast.Attribute(value=ast.Name(id=name), attr=attribute) if inner := _module_named(
            root, module, name
        ):
            yield inner, attribute
        case ast.Name(id=name):
            yield (inner, EVERYTHING) if (inner := _module_named(root, module, name)) else (module, name)
        case ast.ImportFrom(module=str(source), names=aliases):
            for alias in aliases:
                yield from ((source, alias.name), (f"{source}.{alias.name}", EVERYTHING))
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _names_in(root, module, child)


def _module_named(root: Path, module: str, name: str) -> str | None:
    statements = (_parse(root, module) or {}).get(name)
    return _imported_module(root, statements[0]) if statements else None


def _imported_module(root: Path, statement: ast.stmt) -> str | None:
    """The project's module that a statement imports, as in `from analytics import draws`."""
    match statement:
        case ast.ImportFrom(module=str(package), names=[alias]):
            folder = root.joinpath(*package.split("."))
            listed = {path.stem for path in folder.iterdir()} if folder.is_dir() else set()
            return f"{package}.{alias.name}" if alias.name in listed else None
    return None


_text = cache(ast.unparse)
