"""The search for leads, in tenders and in a user's own auctions. No trace reads anchors or the `collusive` column."""

from functools import partial

from analytics.audits.audit import Audit
from analytics.audits.leads.grading import grade_leads
from analytics.audits.leads.inputs import from_auctions, from_tenders
from analytics.audits.leads.search import search
from analytics.findings.leads import LEADS
from analytics.findings.verdicts import CONVICTED

TENDERS = (
    Audit("leads", LEADS, {}, partial(search, from_tenders)),
    Audit("lead_grades", CONVICTED.figures.verdict, {}, grade_leads),
)
AUCTIONS = (Audit("leads", LEADS, {}, partial(search, from_auctions)),)
