"""The `[update]` section: where `bidaudit update` fetches from."""

from warehouse.settings.section import Section


class UpdateSettings(Section):
    pass
