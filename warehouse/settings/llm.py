"""The `[llm]` section."""

from warehouse.settings.section import PerMarket


class LlmSettings(PerMarket):
    pass
