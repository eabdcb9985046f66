"""Nothing leaves the machine unasked, and no key is written down."""

from tests.support.mev_files import tiny_market
from tests.support.mev_servers import FAULTS, mev_servers
from tests.support.pipeline import FIRST_DAY, cli
from tests.support.watched import notes_of, watched

SECRET = "7731905528460193"


def test_the_demo_with_its_run_and_report_reaches_for_no_address(demo):
    assert (demo.home / "report.html").exists()
    assert notes_of(demo.home).read_text() == ""


def test_keys_in_urls_reach_no_log_receipt_report_or_dagster_event(tmp_path, capfd):
    home = tmp_path / "home"
    with mev_servers(tiny_market()) as sources:
        keyed = {
            name: server.url.replace("//", f"//user:{SECRET}@") + f"?key={SECRET}"
            for name, server in sources.servers.items()
        }
        relays = {f"relays.{name}": keyed[name] for name in sources.relays}
        sources.configure(home, archive_url=keyed["archive"], rpc_url=keyed["node"], **relays)
        sources.inject(FAULTS)
        next(iter(sources.relays.values())).is_down = True
        update = watched(home, "update", "--verbose", "--from", str(FIRST_DAY), "--to", str(FIRST_DAY))
    assert "127.0.0.1" in notes_of(home).read_text()  # so the watch does see connections
    assert cli(home, "report", "--out", home / "report.html").exit_code == 0

    messages = capfd.readouterr().err
    assert (update.returncode, "failed" in messages) == (0, True)
    assert SECRET not in update.stdout + messages + cli(home, "sql", "from quality.fetches").stdout
    written = [path for path in home.rglob("*") if path.is_file() and path.name != "bidaudit.toml"]
    assert [path for path in written if SECRET.encode() in path.read_bytes()] == []
