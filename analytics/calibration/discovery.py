"""Markets and claims are found where they are defined, so that adding one means registering nothing."""

import pkgutil
from importlib import import_module
from typing import TypeVar

T = TypeVar("T")


def defined_in(package: str, kind: type[T]) -> list[T]:
    """Every `kind` at the top level of the package's modules, by module and then in order of definition."""
    names = (module.name for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}."))
    return [each for name in names for each in vars(import_module(name)).values() if isinstance(each, kind)]
