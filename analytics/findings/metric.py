"""How a metric is declared."""

from fnmatch import fnmatchcase
from typing import Self


class Metric(str):
    """A metric's name in `audits.results`, with what it means.

    `unit` is a word or two, such as "share", "firms" or "AUC". `variants` lists the ways of measuring it
    besides `default`, and may hold patterns such as "cut_*".
    """

    meaning: str
    unit: str
    variants: tuple[str, ...]

    def __new__(cls, name: str, meaning: str, unit: str, variants: tuple[str, ...] = ()) -> Self:
        metric = super().__new__(cls, name)
        metric.meaning, metric.unit, metric.variants = meaning, unit, variants
        return metric

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (str(self), self.meaning, self.unit, self.variants)

    def require(self, variant: str) -> None:
        """Raise unless the variant is declared, so that a misspelt one cannot pass for a missing result."""
        if variant != "default" and not any(fnmatchcase(variant, pattern) for pattern in self.variants):
            raise KeyError(f'The metric {self} declares no variant "{variant}".')
