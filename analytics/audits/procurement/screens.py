"""The paper's battery on how far each screen reaches, which stands behind the verdicts and decides none."""

from analytics.audits.procurement.discrimination import CUTOFF_SWEEP, RAW_RANKING, THRESHOLDS
from analytics.audits.procurement.nulls import EXPOSURE_PERMUTATION, MATCHED_PERMUTATION, PLACEBO_ANCHORS
from analytics.audits.procurement.opportunity import EXPOSURE_TIERS, GRANULARITY, MATCHING, NESTED_INCREMENT
from analytics.audits.procurement.overcrediting import INFLATION, VOLUME
from analytics.audits.procurement.population import POPULATION
from analytics.audits.procurement.sensitivity import CASE_EXCLUSION, MODALITIES, REPEAT_CONTACT

SCREENS = (
    POPULATION,
    THRESHOLDS,
    VOLUME,
    RAW_RANKING,
    CUTOFF_SWEEP,
    EXPOSURE_TIERS,
    INFLATION,
    GRANULARITY,
    NESTED_INCREMENT,
    MATCHING,
    MATCHED_PERMUTATION,
    EXPOSURE_PERMUTATION,
    PLACEBO_ANCHORS,
    REPEAT_CONTACT,
    MODALITIES,
    CASE_EXCLUSION,
)
