"""The library of simulated markets, a module for each family."""

from analytics.calibration.discovery import defined_in
from analytics.calibration.market import MarketRecipe

MARKETS = defined_in(__name__, MarketRecipe)
