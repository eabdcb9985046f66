"""The roles of a KIND, and which of a header's columns take them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ingest.source import Options, Source
from ingest.table.cells import CellType

Places = dict[str, list[int]]
"""For each role, the positions of its columns."""


@dataclass(frozen=True)
class Role:
    """A column that a KIND reads: the one the user mapped, else the first of its names that the file has.

    Its names are its own and then its aliases, or only the aliases if its own is too vague to go by. An
    unreadable cell rejects its row, unless the role is `lenient`: then the row stays, without that value.
    """

    name: str
    type: CellType
    required: bool = True
    aliases: tuple[str, ...] = ()
    lenient: bool = False
    by_own_name: bool = True
    stems: tuple[str, ...] = ()  # Further names that count only before a number, as in bid1 and bid2.

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases) if self.by_own_name else self.aliases


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column name without case, accents, spacing or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold()) or name.strip()


def places_named(names: Sequence[str], name: str) -> list[int]:
    """The columns with exactly this name, or else with the same plain name."""
    exact = [place for place, each in enumerate(names) if each.strip() == name]
    return exact or [place for place, each in enumerate(names) if plain(each) == plain(name)]


def match(source: Source, roles: Sequence[Role], names: Sequence[str]) -> Places:
    """The roles that a header has. A column serves one role, unless it is mapped or is only part of a key."""
    found: Places = {}
    taken = ignored_places(source, names)
    for role in roles:
        columns = [places_named(names, name) for name in source.values(role.name)]
        if columns and all(columns):
            found[role.name] = [place for places in columns for place in places]
            taken.update(columns[0] if len(columns) == 1 else ())
    by_name: Places = {}
    for place, name in enumerate(names):
        by_name.setdefault(plain(name), []).append(place)
    free = [role for role in roles if source.constant(role.name) is None and not source.values(role.name)]
    wishes = [(role, name) for role in free for name in role.names]
    for role, name in sorted(wishes, key=lambda wish: wish[1] != wish[0].name or not wish[0].by_own_name):
        places = [place for place in by_name.get(plain(name), []) if place not in taken]
        if places and role.name not in found:
            found[role.name] = [place for place in places if names[place].strip() == name] or places
            taken.update(found[role.name])
    return found


def ignored_names(source: Source, names: Sequence[str]) -> list[str]:
    """What `--map ignore=A,B` lists. A value that names a column is not split at its commas."""
    return [
        name
        for listed in source.values("ignore")
        for name in ([listed] if places_named(names, listed) else listed.split(","))
        if name
    ]


def ignored_places(source: Source, names: Sequence[str]) -> set[int]:
    return {place for name in ignored_names(source, names) for place in places_named(names, name)}


def leaving_out(source: Source, *columns: str) -> Options:
    """The answer that ignores some columns, and frees any role that was mapped to them."""
    left_out = set(map(plain, columns))
    roles = [name for name in source.roles if left_out.intersection(map(plain, source.values(name)))]
    return {**dict.fromkeys(roles, ()), "ignore": [*source.values("ignore"), *columns]}
