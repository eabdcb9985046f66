import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.discrete.discrete_model import Logit

from analytics.screening.increment import nested_increment


def test_the_increment_equals_that_of_two_unpenalised_logits():
    rng = np.random.default_rng(0)
    exposure = rng.geometric(0.2, 2_000)
    label = rng.random(2_000) < 1 - 0.95**exposure
    score = 40 * (np.log(exposure) + rng.normal(0.4 * label))
    columns = np.column_stack([np.ones(2_000), np.log1p(exposure), score])
    full, base = (
        roc_auc_score(label, Logit(label, x).fit(disp=0).predict()) for x in (columns, columns[:, :2])
    )
    assert nested_increment(score, exposure, label).value == pytest.approx(full - base, abs=1e-5)
    assert nested_increment(np.log1p(exposure), exposure, label) == (0, 0)
