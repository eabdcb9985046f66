"""What the default output claims. Each method has a module here, whose `Claim`s are found by discovery."""

from analytics.calibration.claim import Claim
from analytics.calibration.discovery import defined_in

CLAIMS = defined_in(__name__, Claim)
