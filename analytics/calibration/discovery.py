"""Markets and claims are found where they are defined, so that adding one means registering nothing."""

import pkgutil
from importlib import import_module
from typing import TypeVar

from analytics.calibration.claim import Claim
from analytics.calibration.market import MarketRecipe

T = TypeVar("T", MarketRecipe, Claim)


def defined_in(package: str, kind: type[T]) -> dict[str, T]:
    """Every `kind` at the top level of the package's modules, by name and in order of definition."""
    found: dict[str, T] = {}
    for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}."):
        for each in vars(import_module(module.name)).values():
            if isinstance(each, kind) and found.setdefault(each.name, each) is not each:
                raise ValueError(f'{module.name} defines a second "{each.name}". Rename it.')
    return found
