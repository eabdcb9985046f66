"""Finds the header, and the column of each role."""

import re
import shlex
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ingest.source import Source
from ingest.table.cells import WAYS, CellType
from ingest.table.formats import grids
from ingest.table.grid import MAX_COLUMNS, Conventions, Grid, too_wide
from ingest.table.packing import members
from ingest.table.workbook import is_workbook
from warehouse.errors import Refused

FILE_OPTIONS = (*WAYS, "sheet", "ignore")  # what `--map` may state besides roles
UNSTATED = Conventions()


@dataclass(frozen=True)
class Role:
    """A column that a KIND reads: the one the user mapped, else its namesake, else its first alias found."""

    name: str
    type: CellType
    required: bool = True
    aliases: tuple[str, ...] = ()


def plain(name: str) -> str:
    """A column name without case, accents, spacing or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold()) or name.strip()


def has_columns(path: Path, names: Iterable[str], conventions: Conventions = UNSTATED) -> bool:
    """Whether the file is a table with all these columns. Only its start is read."""
    if not conventions.member and len(members(path)) > 1 and not is_workbook(path):
        return False
    wanted = set(map(plain, names))
    return any(wanted <= set(map(plain, grid.names)) for grid in grids(path, conventions, peek=True))


def find_roles(source: Source, roles: Sequence[Role], conventions: Conventions = UNSTATED) -> dict[str, str]:
    """The name of each role's column, for the roles that the file has."""
    grid, places = locate(source, roles, conventions)
    return {role: grid.names[place].strip() for role, place in places.items()}


def locate(source: Source, roles: Sequence[Role], conventions: Conventions) -> tuple[Grid, dict[str, int]]:
    """The grid whose header fits the roles best, and the position of each role in it."""
    file = source.path.name
    _check_mapped_roles(source, roles)
    candidates = [
        (grid, _matches(grid.names, roles, source.roles))
        for grid in _in_chosen_sheet(source, list(grids(source.path, conventions, peek=False)))
        if any(name.strip() for name in grid.names)
    ]
    if not candidates:
        raise Refused(f"{file} holds no table.\nSave it again with a row of column names above the data.")
    needed = [role.name for role in roles if role.required or role.name in source.roles]

    def fit(candidate: tuple[Grid, dict[str, list[int]]]) -> tuple[int, ...]:
        grid, found = candidate
        width = len(grid.names) if found else _wordiness(grid.names)
        return sum(role in found for role in needed), len(found), width

    grid, found = max(candidates, key=fit)
    if len(grid.names) > MAX_COLUMNS:
        raise too_wide(source.path)
    if missing := [role for role in needed if role not in found]:
        raise _no_column(source, grid, missing)
    sheets = list({g.sheet: None for g, others in candidates if g.sheet and others.keys() >= set(needed)})
    if len(sheets) > 1:
        raise Refused(
            f"{file} has such a table on several sheets: {', '.join(sheets)}.\n"
            f"Choose one with:  {option('sheet', sheets[0])}"
        )
    _check_ignored(source, grid)
    for places in found.values():
        if len(places) > 1:
            raise repeated_column(source, grid.names[places[0]].strip())
    return grid, {role: places[0] for role, places in found.items()}


def repeated_column(source: Source, name: str) -> Refused:
    return Refused(f'{source.path.name} has several columns named "{name}".\nRename or delete all but one.')


def option(name: str, value: str) -> str:
    """A `--map` that can be pasted into a shell."""
    return f"--map {name}={value if value.replace('-', '_').isidentifier() else shlex.quote(value)}"


def _matches(names: list[str], roles: Sequence[Role], mapped: Mapping[str, str]) -> dict[str, list[int]]:
    by_name: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        by_name.setdefault(plain(name), []).append(place)
    found: dict[str, list[int]] = {}

    def claim(role: str, name: str, taken: set[int]) -> None:
        places = [place for place in by_name.get(plain(name), []) if place not in taken]
        if places and role not in found:
            found[role] = [place for place in places if names[place].strip() == name] or places

    for role in roles:
        if role.name in mapped:
            claim(role.name, mapped[role.name], set())
    unmapped = [role for role in roles if role.name not in mapped]
    wishes = [(role.name, role.name) for role in unmapped]
    wishes += [(role.name, alias) for role in unmapped for alias in role.aliases]
    ignored = ignored_places(names, mapped)
    for role_name, name in wishes:
        claim(role_name, name, ignored.union(*found.values()))
    return found


def ignored_places(names: list[str], mapped: Mapping[str, str]) -> set[int]:
    """The columns that `--map ignore=A,B` leaves out."""
    listed = mapped.get("ignore")
    ignored = set(map(plain, [listed, *listed.split(",")])) if listed else set()
    return {place for place, name in enumerate(names) if ignored and plain(name) in ignored}


def _wordiness(names: list[str]) -> int:
    return sum(name.strip()[:1].isalpha() for name in names)


def _check_mapped_roles(source: Source, roles: Sequence[Role]) -> None:
    known = [role.name for role in roles]
    for name in source.roles:
        if name not in (*known, *FILE_OPTIONS):
            raise Refused(
                f'--map names "{name}", which is not a role here.\nThe roles are: {", ".join(known)}.'
            )


def _check_ignored(source: Source, grid: Grid) -> None:
    listed, known = source.roles.get("ignore", ""), set(map(plain, grid.names))
    unknown = [name for name in listed.split(",") if name and plain(name) not in known]
    if unknown and plain(listed) not in known:
        raise Refused(f'{source.path.name} has no column "{unknown[0]}" to ignore.\n{_columns(grid)}')


def _in_chosen_sheet(source: Source, found: list[Grid]) -> list[Grid]:
    if "sheet" not in source.roles:
        return found
    if chosen := [grid for grid in found if plain(grid.sheet or "") == plain(source.roles["sheet"])]:
        return chosen
    sheets = ", ".join({grid.sheet: None for grid in found if grid.sheet})
    cure = f"Choose one of: {sheets}." if sheets else "Leave out --map sheet, which is for workbooks."
    raise Refused(f'{source.path.name} has no sheet "{source.roles["sheet"]}".\n{cure}')


def _no_column(source: Source, grid: Grid, missing: list[str]) -> Refused:
    wanted = " or ".join(
        f'"{role}" named "{source.roles[role]}"' if role in source.roles else f'"{role}"' for role in missing
    )
    cure = " ".join(option(role, "COLUMN") for role in missing)
    if _wordiness(grid.names) < sum(bool(name.strip()) for name in grid.names):
        cure += "\nIf that row is data, add a row of column names above it."
    return Refused(
        f"{source.path.name} has no column for {wanted}. {_columns(grid)}\n"
        f"Name {'it' if len(missing) == 1 else 'them'} with:  {cure}"
    )


def _columns(grid: Grid) -> str:
    names = ["".join(filter(str.isprintable, name.strip()))[:60] for name in grid.names if name.strip()]
    return f"Its columns are: {', '.join(names[:40])}{', ...' if len(names) > 40 else '.'}"
