"""The `[update]` section: where `bidaudit update` fetches from."""

from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    Field,
    HttpUrl,
    SecretStr,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from warehouse.settings.section import Section

_RELAYS = {
    "aestus": "https://aestus.live",
    "agnostic": "https://agnostic-relay.net",
    "bloxroute_regulated": "https://bloxroute.regulated.blxrbdn.com",
    "ethgas": "https://relay.ethgas.com",
    "flashbots": "https://boost-relay.flashbots.net",
    "titan": "https://titanrelay.xyz",
    "ultrasound": "https://relay-analytics.ultrasound.money",
}


def _normalised(url: SecretStr) -> SecretStr:
    try:
        return SecretStr(str(TypeAdapter(HttpUrl).validate_python(url.get_secret_value())))
    except ValidationError:
        raise ValueError("it should be a URL that starts with https:// or http://") from None


Url = Annotated[SecretStr, AfterValidator(_normalised)]
"""Any URL may hold a key, so none is shown when settings are printed or stored."""
RelayName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_.-]{0,62}$")]


class UpdateSettings(Section):
    bids: Literal["archive_all", "archive_top", "relay_api"] = "archive_all"
    """The feed of bids. `archive_top` is a twentieth of the size, but holds only running maxima."""
    archive_url: Url = SecretStr("https://bidarchive.relayscan.io/ethereum/mainnet")
    """The relayscan bid archive, up to its month folders."""
    rpc_url: Url = SecretStr("https://ethereum-rpc.publicnode.com")
    """An Ethereum node's JSON-RPC endpoint, for finalized block headers."""
    archive_rpc_url: Url | None = None
    """An archive node's JSON-RPC endpoint, for builders' profits. Unset, none are fetched."""
    relays: dict[RelayName, Url] = Field(
        default_factory=lambda: {n: SecretStr(u) for n, u in _RELAYS.items()}
    )
    """The relays to ask, as name = URL. A table given here replaces the built-in one."""
    schedule: str = "0 1,4,7 * * *"
    """When `bidaudit ui` looks for days to fetch, as a cron line in UTC. The archive comes at no fixed hour."""
    slot_step: int = Field(default=1, ge=1, le=7200)
    """With `relay_api`, ask for the bids of one slot in so many."""
    request_interval_s: float = Field(default=2, ge=0)
    """The least time between two requests to one relay or file server."""
    rpc_interval_s: float = Field(default=0.25, ge=0)
    """The least time between two requests to the node."""
    attempts: int = Field(default=5, ge=1, le=20)
    """How often a request is tried while its failure looks transient."""
    backoff_s: float = Field(default=1, ge=0)
    """The wait before the second attempt. It doubles with each further one."""
    timeout_s: float = Field(default=30, gt=0)
    """How long a host may stay silent."""
