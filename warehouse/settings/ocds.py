"""Settings for compiling OCDS releases."""

from typing import Literal

from warehouse.settings.section import Section


class OcdsSettings(Section):
    ocds_party_ids: Literal["local", "lasting"] | None = None
    """Whether an OCDS party's `id` holds in one process only, or in all. Unset, the market's data decides."""
