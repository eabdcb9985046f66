"""The `[auctions]` section, for a user's own bids."""

from warehouse.settings.dependence import DependenceSettings
from warehouse.settings.section import PerMarket


class AuctionSettings(PerMarket, DependenceSettings):
    pass
