{{ config(materialized='table') }}

{% set text = 'VARCHAR' %}
{% set identifier = {'scheme': text, 'id': text, 'legalName': text} %}
{% set party = {'id': text, 'name': text, 'identifier': identifier, 'additionalIdentifiers': [identifier], 'roles': [text]} %}
{% set value = {'amount': text, 'currency': text} %}
{% set in_lots = {'id': text, 'relatedLots': [text], 'relatedLot': text, 'lotID': text} %}
{% set item = dict(in_lots, classification={'id': text}) %}
{% set lot = {'id': text, 'status': text, 'finalStatus': text, 'value': value, 'tenderPeriod': {'startDate': text, 'endDate': text}} %}
{% set bid = dict(in_lots, date=text, status=text, submissionType=text, value=value, tenderers=[party]) %}
{% set release = {
    'id': text,
    'date': text,
    'parties': [party],
    'buyer': party,
    'tender': dict(
        lot, procurementMethod=text, procurementMethodDetails=text, numberOfTenderers=text,
        procuringEntity=party, tenderers=[party], lots=[lot], items=[item]
    ),
    'bids': {'details': [bid]},
    'auctions': [{'stages': [{'bids': [bid]}]}],
    'awards': [dict(
        in_lots, date=text, status=text, finalStatus=text, value=value,
        relatedBids=[text], relatedBid=text, suppliers=[party], items=[item]
    )],
    'contracts': [{'awardID': text, 'status': text, 'relatedBids': [text]}],
} %}

-- Parsing would make a field that is set to null look like one that is left out, so nulls become empty text first.
with marked as (
    select
        * replace (
            case
                when not contains(release, ':null') then release
                else regexp_replace(replace(release, '"value":null', '"value":{"amount":""}'), '(\w)":null', '\1":""', 'g')
            end as release
        )
    from {{ source('raw', 'ocds_releases') }}
)

select ocid, input_id, line, from_json(release, '{{ tojson(release) }}') as release
from marked
