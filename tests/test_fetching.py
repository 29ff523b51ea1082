"""Only servers that these tests start are ever connected to."""

import io
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import toys

from fauxto import limits, read_posts
from fauxto.posts import fetching
from fauxto.posts.finder import Remote

toys.picture(0).save(_buffer := io.BytesIO(), "PNG")
PICTURE = _buffer.getvalue()


@contextmanager
def serving(address):
    asked, times, together = Counter(), [], threading.Barrier(4, timeout=20)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked[self.path] += 1
            name, _, rest = self.path[1:].partition("?")
            status, headers, body = 200, {}, {"page": b"<html>", "large": PICTURE * 100}.get(name, PICTURE)
            if name == "to":
                status, headers = 302, {"Location": rest or "/to"}
            elif name == "busy":
                times.append(time.time())
                status, headers = (429, {"Retry-After": rest}) if len(times) == 1 else (200, {})
            elif name == "gone":
                status = 404
            elif name == "together":
                together.wait()
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            with suppress(OSError):
                while name == "drip":
                    self.wfile.write(b"x")
                    time.sleep(0.05)
                self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer((address, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.url, server.asked, server.times = f"http://{address}:{server.server_port}", asked, times
        yield server
        server.shutdown()


@pytest.fixture
def site():
    with serving("127.0.0.1") as server:
        yield server


def fetched(folder, cells, allow_private=True):
    table = toys.write_csv(folder / "t.csv", [("text", "image"), *(("a", cell) for cell in cells)])
    return list(read_posts(table, remote=Remote(True, allow_private)))


def test_links_need_the_option_and_are_downloaded_once(site, cli, toy_detector, tmp_path):
    rows = [("text", "image_url"), ("a", f"{site.url}/w_1,h_2.png"), ("b", f"{site.url}/w_1,h_2.png, {site.url}/to?/x")]
    command = [
        "check",
        toys.write_csv(tmp_path / "t.csv", rows),
        "--detector",
        toy_detector,
        "-o",
        tmp_path / "out.csv",
    ]
    assert "--fetch" in cli(*command).err and "--allow-private" in cli(*command, "--fetch").err and not site.asked
    for _ in range(2):
        assert cli(*command, "--fetch", "--allow-private").code == 0
    assert [row["error"] for row in toys.read_csv(tmp_path / "out.csv")] == ["", ""]
    assert site.asked == {"/w_1,h_2.png": 1, "/to?/x": 1, "/x": 1}


def test_downloads_run_at_once(site, tmp_path):
    posts = fetched(tmp_path, [f"{site.url}/together?{number}" for number in range(4)])
    assert [post.images[0].read_bytes() for post in posts] == [PICTURE] * 4


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("page", "is an HTML page"),
        ("gone", "answers 404"),
        ("large", "limit of 20,000 bytes"),
        ("drip", "limit of 1 s"),
        ("to", "redirects too often"),
        ("to?file:///picture.png", "not a web address"),
        ("busy?3600", "try again later"),
    ],
)
def test_a_failure_is_the_rows_own(site, tmp_path, monkeypatch, path, cause):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 20_000)
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 1)
    toys.picture(0).save(tmp_path / "0.png")
    bad, good = fetched(tmp_path, [f"{site.url}/{path}", "0.png"])
    assert cause in bad.error and good.error is None


def test_retry_after_is_honoured(site, tmp_path):
    assert fetched(tmp_path, [f"{site.url}/busy?1"])[0].error is None
    assert site.times[1] - site.times[0] >= 1


def test_a_redirect_to_a_private_address_is_refused(site, tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "is_public", lambda address: address == "127.0.0.1")
    with serving("127.0.0.2") as private:
        (post,) = fetched(tmp_path, [f"{site.url}/to?{private.url}/x"], allow_private=False)
    assert "127.0.0.2 is a private address" in post.error and site.asked and not private.asked


def test_which_addresses_are_public():
    private = (
        "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 :: ::1 fe80::1 fc00::1"
    )
    wrapped = "::ffff:10.0.0.1 64:ff9b::7f00:1 2002:c0a8:101:: ::10.0.0.1 fec0::1"
    assert not any(map(fetching.is_public, f"{private} {wrapped}".split()))
    assert all(map(fetching.is_public, ["93.184.215.14", "2606:2800:21f::1", "::ffff:93.184.215.14"]))
