import subprocess
import sys
import threading

from bidaudit import open_workspace
from tests.support.loopback import in_turn, serving
from tests.support.model_server import KEY, completion, failure, write_experiment
from tests.support.pipeline import cli, rows
from warehouse.workspace import Workspace


def test_a_dry_run_counts_and_neither_calls_nor_writes(tmp_path):
    with serving(in_turn(completion())) as server:
        file = write_experiment(tmp_path / "e.toml", server.url, temperatures=[0, 1], api_key_env="UNSET_KEY")
        result = cli(tmp_path / "home", "collect", file, "--dry-run")
    assert "1 model x 1 prompt x 2 temperatures x 3 rounds = 6 calls" in result.stdout
    assert result.exit_code == 0 and not server.requests and not (tmp_path / "home").exists()


def test_a_killed_run_resumes_and_holds_no_lock_on_the_workspace(tmp_path):
    home, is_waiting, is_dead = tmp_path / "home", threading.Event(), threading.Event()

    def answer(request):
        if len(server.requests) == 5:
            is_waiting.set()
            is_dead.wait(60)
        return completion()

    with serving(answer) as server:
        file = write_experiment(tmp_path / "e.toml", server.url, rounds=10)
        with subprocess.Popen([sys.executable, "-m", "bidaudit", "collect", file, "--home", home]) as first:
            try:
                assert is_waiting.wait(60)
                Workspace(home).create()
            finally:
                first.kill()
        is_dead.set()
        result = cli(home, "collect", file)
    assert result.exit_code == 0 and "10 of 10 calls answered: 10 bids" in result.stdout
    assert len(server.requests) == 10 + 1


def test_a_stopped_run_says_why_keeps_its_bids_and_leaks_no_key(tmp_path, monkeypatch):
    monkeypatch.setenv("TEST_KEY", KEY)
    home = tmp_path / "home"
    with serving(in_turn(completion(), failure(401, message=f"{KEY} expired"), completion())) as server:
        file = write_experiment(tmp_path / "e.toml", server.url, api_key_env="TEST_KEY")
        stopped, resumed = cli(home, "collect", file, "-v"), cli(home, "collect", file)
    assert stopped.exit_code == 1 and "expired" in stopped.stderr and "Calls left: 2" in stopped.stderr
    assert resumed.exit_code == 0
    assert rows(open_workspace(home), "select count(*) from quality.inputs") == [(1,)]
    written = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert KEY not in stopped.output and KEY.encode() not in written
