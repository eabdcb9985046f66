"""From one compiled release to its rows of raw.tenders: one per lot, bid and member of the bid."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ingest.procurement.ocds.fields import Json, amount, at, day, listed, objects, text

Lot = str | None


@dataclass(frozen=True)
class _Party:
    firm: str | None
    name: str | None


@dataclass(frozen=True)
class _Bid:
    members: tuple[_Party, ...]
    id: str | None = None
    lots: tuple[Lot, ...] = ()
    price: float | None = None
    currency: str | None = None
    is_bid: bool = True


@dataclass(frozen=True)
class _Award:
    suppliers: tuple[_Party, ...]
    bid_ids: frozenset[str]
    lots: tuple[Lot, ...]


def rows_of(release: Json) -> Iterator[Json]:
    parties = {text(party, "id"): party for party in objects(release, "parties") if text(party, "id")}
    bids = _bids(release, parties)
    awards = _awards(release, parties, bids)
    buyer = at(release, "buyer") or at(release, "tender", "procuringEntity")
    process = {
        "tender": release["ocid"],
        "date": day(release, "tender", "tenderPeriod", "endDate")
        or min(filter(None, (day(award, "date") for award in objects(release, "awards"))), default=None)
        or day(release, "date"),
        "buyer": _party(buyer, parties).firm,
        "modality": text(release, "tender", "procurementMethod"),
    }
    for lot, (lot_bids, lot_awards) in _by_lot(bids, awards).items():
        about = process | _purchase(at(release, "tender"), lot)
        for row in _contest(lot_bids, lot_awards):
            yield about | row


def _party(reference: Any, parties: dict[str | None, Json]) -> _Party:
    """A registered identifier where there is one. An id as short as "2" is only a place in a list."""
    local_id = text(reference, "id")
    party = parties.get(local_id)
    name = text(reference, "name") or text(party, "name") or text(reference, "identifier", "legalName")
    for holder in (party, reference):
        if number := text(holder, "identifier", "id"):
            scheme = text(holder, "identifier", "scheme")
            return _Party(f"{scheme}-{number}" if scheme else number, name)
    return _Party(local_id if local_id and len(local_id) > 3 else name or local_id, name)


def _lots(holder: Json) -> tuple[Lot, ...]:
    named = [*listed(holder.get("relatedLots")), holder.get("relatedLot"), holder.get("lotID")]
    return tuple(dict.fromkeys(filter(None, (text(lot) or text(lot, "lotId") for lot in named))))


def _bids(release: Json, parties: dict[str | None, Json]) -> list[_Bid]:
    stages = [stage for auction in objects(release, "auctions") for stage in objects(auction, "stages")]
    details = objects(release, "bids", "details") + [bid for s in stages for bid in objects(s, "bids")]
    bids = [
        _Bid(
            members=tuple(_party(tenderer, parties) for tenderer in objects(bid, "tenderers") or [{}]),
            id=text(bid, "id"),
            lots=_lots(bid),
            price=amount(bid),
            currency=text(bid, "value", "currency"),
            is_bid=(text(bid, "status") or "").lower() != "invited"
            and text(bid, "submissionType") != "expressionOfInterest",
        )
        for bid in details
    ]
    return bids or [_Bid((_party(each, parties),)) for each in objects(release, "tender", "tenderers")]


def _awards(release: Json, parties: dict[str | None, Json], bids: list[_Bid]) -> list[_Award]:
    """The active awards. One with no status counts, since some publishers never give one."""
    lots_of_bid = {bid.id: bid.lots for bid in bids}
    awards = []
    for award in objects(release, "awards"):
        if (text(award, "status") or "active").lower() != "active":
            continue
        related = [*listed(award.get("relatedBids")), award.get("relatedBid")]
        bid_ids = frozenset(filter(None, map(text, related))).intersection(lots_of_bid)
        implied = {lot for item in objects(award, "items") for lot in _lots(item)} or {
            lot for bid_id in bid_ids for lot in lots_of_bid[bid_id]
        }
        suppliers = tuple(_party(supplier, parties) for supplier in objects(award, "suppliers"))
        awards.append(_Award(suppliers, bid_ids, _lots(award) or tuple(implied)))
    return awards


def _by_lot(bids: list[_Bid], awards: list[_Award]) -> dict[Lot, tuple[list[_Bid], list[_Award]]]:
    """Each lot is a contest. Where a bid or an award names no lot, the whole process is one."""
    if not (all(bid.lots for bid in bids) and all(award.lots for award in awards)):
        if len({lot for bid in bids for lot in bid.lots}) > 1:
            bids = [replace(bid, price=None) for bid in bids]
        return {None: (bids, awards)}
    contests: dict[Lot, tuple[list[_Bid], list[_Award]]] = {}
    for bid in bids:
        for lot in bid.lots:  # a price for several lots is the price of none of them
            contests.setdefault(lot, ([], []))[0].append(replace(bid, price=None) if bid.lots[1:] else bid)
    for award in awards:
        for lot in award.lots:
            contests.setdefault(lot, ([], []))[1].append(award)
    return contests


def _purchase(tender: Any, lot: Lot) -> Json:
    """What a lot buys. Its group is the first two characters of its code: a CPV division."""
    items = [item for item in objects(tender, "items") if lot is None or lot in _lots(item)]
    codes = set(filter(None, (text(item, "classification", "id") for item in items)))
    groups = {code[:2] for code in codes}
    estimates = (amount(each) for each in objects(tender, "lots") if text(each, "id") == lot)
    return {
        "item": lot,
        "item_code": codes.pop() if len(codes) == 1 else None,
        "item_group": groups.pop() if len(groups) == 1 else None,
        "reference_price": next(estimates, None) if lot else amount(tender),
    }


def _contest(bids: list[_Bid], awards: list[_Award]) -> Iterator[Json]:
    """Every member of a consortium shares its bid's fate, but only the first carries its price."""
    winning_bids = {bid_id for award in awards for bid_id in award.bid_ids}
    suppliers = {party.firm: party for a in awards if not a.bid_ids for party in a.suppliers if party.firm}
    wins = [
        bid.is_bid and (bid.id in winning_bids or any(party.firm in suppliers for party in bid.members))
        for bid in bids
    ]
    undecided = None if any(wins) else "winner_not_among_bids" if awards else "no_award"
    one_currency = len({bid.currency for bid in bids if bid.price and bid.currency}) <= 1
    for bid, won in zip(bids, wins, strict=True):
        for place, party in enumerate(bid.members):
            yield {
                "firm": party.firm,
                "firm_name": party.name,
                "won": won,
                "price": bid.price if place == 0 and one_currency else None,
                "set_aside": undecided if bid.is_bid else "not_a_bid",
            }
    bidders = {party.firm for bid in bids if bid.is_bid for party in bid.members}
    for firm, party in suppliers.items():
        if firm not in bidders:
            yield {"firm": firm, "firm_name": party.name, "won": True}
