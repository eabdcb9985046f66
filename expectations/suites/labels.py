"""What the gates say about labels that have no effect."""


def unmatched_labels(bidders: str) -> str:
    """A query for a note, if some labels name none of the bidders that the query `bidders` selects."""
    return f"""
    select format(
        'Labels that name no bidder of this market: {{}}, such as "{{}}". They must be spelt as the bids are.',
        count(distinct bidder), min(bidder)
    )
    from raw.labels
    anti join ({bidders}) using (bidder)
    having count(*) > 0
    """
