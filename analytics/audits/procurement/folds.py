"""The two ways in which audits deal candidates into folds."""

import numpy as np
from numpy.random import Generator

from analytics.arrays import Ints
from analytics.audits.audit import Frames, TooFew
from analytics.audits.procurement.cases import links_of
from analytics.audits.procurement.inputs import market_of, require_classes
from analytics.screening.cases import case_folds, primary_case, random_folds

SCHEMES = ("default", "case_folds")


def folds_of(frames: Frames, firms: Ints, scheme: str, rng: Generator) -> Ints:
    """A fold for each of these candidates: at random by default, or so that no case is split."""
    label = market_of(frames).is_cobidder[firms]
    require_classes(label)
    if scheme == "default":
        return random_folds(label, rng)
    case = primary_case(links_of(frames), firms)
    if case.max() < 1:
        raise TooFew("folds by case need cobidders of at least two cases")
    fold = case_folds(label, case, rng)
    require_classes(label[fold != np.bincount(fold).argmax()], "candidates outside the largest case's fold")
    return fold
