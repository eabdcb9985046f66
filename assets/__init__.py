"""Dagster assets and checks. They only wire the layers below."""

import warnings

from dagster import BetaWarning, PreviewWarning

# The lock file pins the Dagster that these features are tested on, and users can do nothing about them.
warnings.filterwarnings("ignore", category=BetaWarning)
warnings.filterwarnings("ignore", category=PreviewWarning)
