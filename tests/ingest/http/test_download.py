import io
import random
import shutil
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import pytest

from ingest.http.client import Client, Policy
from ingest.http.download import downloaded
from ingest.http.errors import HttpError
from tests.support.loopback import Reply, cut, file_reply, in_turn, serving
from warehouse.errors import Refused


def zipped(seed):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("rows.csv", random.Random(seed).randbytes(20_000).hex())
    return file.getvalue()


OLD, NEW = zipped(0), zipped(1)


@pytest.fixture
def fetch(tmp_path):
    def fetch(server):
        with downloaded(client, server.url, tmp_path / "day.zip") as path:
            return path.read_bytes()

    with Client(Policy(attempts=2, backoff_s=0)) as client:
        yield fetch


def test_a_download_is_silent_when_piped_and_deleted_after_use(fetch, tmp_path, capsys):
    with serving(lambda request: file_reply(request, NEW)) as server:
        assert fetch(server) == NEW
    assert capsys.readouterr() == ("", "")
    assert not any(file.stat().st_size for file in tmp_path.iterdir())


def test_a_connection_that_keeps_dropping_is_resumed_past_the_number_of_attempts(fetch):
    with serving(lambda request: replace(file_reply(request, NEW), cut_at=3000)) as server:
        assert fetch(server) == NEW
    assert [request.headers["Range"] for request in server.requests[:3]] == [
        None,
        "bytes=2999-",
        "bytes=5998-",
    ]


@pytest.mark.parametrize("published", [OLD, NEW], ids=["unchanged", "changed"])
def test_a_later_call_resumes_unless_the_file_has_changed(fetch, published):
    def breaks_off(request):
        return Reply(status=503) if "Range" in request.headers else cut(file_reply(request, OLD))

    with serving(breaks_off) as server:
        with pytest.raises(HttpError, match="503"):
            fetch(server)
        server.answer, server.requests = lambda request: file_reply(request, published), []
        assert fetch(server) == published
    assert [request.headers["Range"] for request in server.requests] == [f"bytes={len(OLD) // 2 - 1}-"]


def test_a_server_without_ranges_starts_again(fetch):
    with serving(in_turn(cut(Reply(NEW, headers={"ETag": '"a"'})), Reply(NEW))) as server:
        assert fetch(server) == NEW


@pytest.mark.parametrize(
    "bad", [NEW[:500] + b"\0\0" + NEW[502:], NEW[:-30], b"<html>Sign in</html>"], ids=len
)
def test_what_is_not_a_whole_zip_is_never_used(fetch, bad):
    with serving(in_turn(Reply(bad), Reply(NEW), Reply(bad))) as server:
        assert fetch(server) == NEW
        with pytest.raises(HttpError, match="not a whole zip"):
            fetch(server)


def test_room_is_checked_before_a_byte_is_written(fetch, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=len(NEW)))
    with serving(in_turn(Reply(NEW))) as server, pytest.raises(Refused, match="Free some space"):
        fetch(server)
    assert not (tmp_path / "day.zip").exists()
