import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from analytics.screening.inflation import PAPER_NOISE_SD, inflation_surface, volume_only_auc


def test_the_volume_only_auc_is_what_random_contact_earns():
    rng = np.random.default_rng(0)
    volume = np.ceil(rng.lognormal(1, 1.2, 200_000)).astype(int)
    met = rng.binomial(volume, 0.02) > 0
    assert volume_only_auc(volume, met.mean()) == pytest.approx(roc_auc_score(met, volume), abs=0.004)


@pytest.mark.parametrize("noise_sd", [0, 1.5])
def test_the_surface_is_what_its_model_gives_when_simulated(noise_sd):
    rng = np.random.default_rng(0)
    volume = rng.gamma(1 / 4, 12 * 4, 200_000)
    met = rng.random(len(volume)) < 1 - 0.99**volume
    simulated = roc_auc_score(met, np.log1p(volume) + rng.normal(0, noise_sd, len(volume)))
    assert inflation_surface([2], [met.mean()], noise_sd)["raw_auc"].item() == pytest.approx(
        simulated, abs=0.004
    )


def test_with_the_papers_noise_the_surface_has_its_published_figures():
    surface = inflation_surface([0.5, 2.79, 5], [0.039], PAPER_NOISE_SD)
    assert surface["raw_auc"].to_list() == pytest.approx([0.52, 0.761, 0.84], abs=0.01)


def test_inflation_grows_with_dispersion_but_need_not_fall_with_the_base_rate():
    assert all(rows["inflation"].is_sorted() for _, rows in inflation_surface().group_by("base_rate"))
    rising = inflation_surface([2.79], [0.005, 0.039, 0.1, 0.2, 0.5])["raw_auc"]
    assert rising.to_list() == pytest.approx([0.929, 0.936, 0.948, 0.963, 0.988], abs=0.001)


def test_equal_volumes_earn_nothing():
    assert volume_only_auc(np.full(20, 3), 0.2) == pytest.approx(0.5)
    assert inflation_surface([0], [0.2])["raw_auc"].item() == pytest.approx(0.5)
