"""The fields of a release that bidaudit reads. Decoding into these classes skips all others at no cost.

A field that a release leaves out stays unset, and one that it sets to null stays null: merging releases
keeps the earlier value of the first and erases that of the second.
"""

from functools import cache
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType, inspect


class _Object(msgspec.Struct, rename="camel", omit_defaults=True, gc=False):
    pass


class Identifier(_Object):
    scheme: Any = UNSET
    id: Any = UNSET
    legal_name: Any = UNSET


class Party(_Object):
    """An organization, or a reference to one. OCDS 1.0 has no references and repeats the whole."""

    id: Any = UNSET
    name: Any = UNSET
    identifier: Identifier | None = None
    additional_identifiers: list[Identifier] | None = None
    roles: list[Any] | None = None


class Value(_Object):
    amount: Any = UNSET
    currency: Any = UNSET


class Period(_Object):
    start_date: Any = UNSET
    end_date: Any = UNSET


class _InLots(_Object):
    """Publishers name a lot in any of three fields."""

    id: Any = UNSET
    related_lots: list[Any] | None = None
    related_lot: Any = UNSET
    lot_id: Any = msgspec.field(default=UNSET, name="lotID")


class Item(_InLots):
    classification: Identifier | None = None


class Lot(_Object):
    id: Any = UNSET
    status: Any = UNSET
    final_status: Any = UNSET
    value: Value | UnsetType | None = UNSET
    tender_period: Period | None = None


class Tender(Lot):
    procurement_method: Any = UNSET
    procurement_method_details: Any = UNSET
    number_of_tenderers: Any = UNSET
    procuring_entity: Party | None = None
    tenderers: list[Party] | None = None
    lots: list[Lot] | None = None
    items: list[Item] | None = None


class Bid(_InLots):
    date: Any = UNSET
    status: Any = UNSET
    submission_type: Any = UNSET
    value: Value | UnsetType | None = UNSET
    tenderers: list[Party] | None = None


class Bids(_Object):
    details: list[Bid] | None = None


class Stage(_Object):
    bids: list[Bid] | None = None


class Auction(_Object):
    stages: list[Stage] | None = None


class Award(_InLots):
    date: Any = UNSET
    status: Any = UNSET
    final_status: Any = UNSET
    value: Value | UnsetType | None = UNSET
    related_bids: list[Any] | None = None
    related_bid: Any = UNSET
    suppliers: list[Party] | None = None
    items: list[Item] | None = None


class Contract(_Object):
    award_id: Any = msgspec.field(default=UNSET, name="awardID")
    status: Any = UNSET
    related_bids: list[Any] | None = None


class Release(_Object):
    ocid: str | int | None = None
    id: Any = UNSET
    date: Any = UNSET
    parties: list[Party] | None = None
    buyer: Party | None = None
    tender: Tender | None = None
    bids: Bids | None = None
    auctions: list[Auction] | None = None
    awards: list[Award] | None = None
    contracts: list[Contract] | None = None


def conformed(release: dict[str, Any]) -> Release:
    """A release whose fields do not all have the standard's types."""
    if isinstance(release.get("bids"), list):
        release = release | {"bids": {"details": release["bids"]}}
    return msgspec.convert(_conformed(release, _shape()), Release)


@cache
def _shape() -> inspect.Type:
    return inspect.type_info(Release)


def _conformed(value: Any, shape: inspect.Type) -> Any:
    """A lone member becomes an array, and an array of one its member. A bare scalar is an id or an amount."""
    if isinstance(shape, inspect.UnionType):
        shape = shape.types[0]
    if value is None:
        return None
    if isinstance(shape, inspect.ListType):
        members = (
            _conformed(each, shape.item_type) for each in (value if isinstance(value, list) else [value])
        )
        return [member for member in members if member is not None]
    if isinstance(shape, inspect.StructType):
        if isinstance(value, list):
            return _conformed(value[0], shape) if value else {}
        if not isinstance(value, dict):
            value = {"id": value, "amount": value}
        fields = (field for field in shape.fields if field.encode_name in value)
        return {field.encode_name: _conformed(value[field.encode_name], field.type) for field in fields}
    return value if isinstance(shape, inspect.AnyType) or type(value) in (str, int) else None
