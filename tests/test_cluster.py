"""Ray and S3, on servers that these tests start on loopback."""

import os
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import toys
from moto.server import ThreadedMotoServer
from pyarrow import fs

import fauxto
from fauxto.posts.finder import Remote

# Loaded by every Python process of the run, Ray's own among them. It notes and stops what would leave the machine.
GUARD = """
import os, sys
def watch(event, arguments):
    host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0] if event == "socket.connect" else None
    if isinstance(host, str) and len(host) > 1 and host not in ("127.0.0.1", "localhost", "::1", os.uname().nodename):
        with open(os.environ["OUTSIDE"], "a") as file:
            print(host, sys.argv[:1], file=file)
        raise OSError("not on this machine")
sys.addaudithook(watch)
"""


@pytest.fixture(scope="module")
def bucket():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    with pytest.MonkeyPatch.context() as patch:
        settings = {"ENDPOINT_URL": endpoint, "ACCESS_KEY_ID": "a", "SECRET_ACCESS_KEY": "b", "REGION": "us-east-1"}
        for name, value in (settings | {"EC2_METADATA_DISABLED": "true"}).items():
            patch.setenv(f"AWS_{name}", value)
        store = fs.S3FileSystem(endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True)
        store.create_dir("feed")
        yield store
    server.stop()


def test_ray_scores_a_table_on_s3_as_the_command_line_does(bucket, toy_detector, folder):
    rows = [{"text": f"post {n}", "image": f"{n % 5}.png", "likes": n} for n in range(60)]  # There is no 4.png.
    for part in range(2):
        pq.write_table(pa.Table.from_pylist(rows[30 * part :][:30]), f"feed/posts/{part}.parquet", filesystem=bucket)
    for number in range(4):
        fs.copy_files(str(folder / f"{number}.png"), f"feed/{number}.png", destination_filesystem=bucket)
    (folder / "sitecustomize.py").write_text(GUARD)
    command = ["check", "s3://feed/posts", "-o", "s3://feed/out.parquet", "--ray", "local", "--detector", toy_detector]
    environment = os.environ | {"PYTHONPATH": str(folder), "OUTSIDE": str(folder / "outside")}
    run = subprocess.run([sys.executable, "-m", "fauxto", *command], env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert not (folder / "outside").exists(), (folder / "outside").read_text()
    written = pq.read_table("feed/out.parquet", filesystem=bucket).to_pylist()
    expected = fauxto.load(toy_detector).check(fauxto.Post(row["text"], folder / row["image"]) for row in rows)
    assert [(row["id"], row["likes"]) for row in written] == [(str(n + 1), n) for n in range(60)]
    assert [row["score"] for row in written] == pytest.approx([result.score for result in expected], abs=0.001)
    assert "there is no file at s3://feed/4.png" in written[4]["error"]


def test_a_missing_bucket_is_named_before_any_work(bucket, cli, folder):
    table = toys.write_csv(folder / "t.csv", [("text", "image"), ("a", "0.png")])
    assert "no bucket" in cli("check", table, "-o", "s3://nowhere/out.parquet").err
    assert "no file at" in cli("check", "s3://feed/nothing.parquet", "-o", folder / "out.csv").err


def test_a_picture_that_was_replaced_on_s3_is_fetched_again(bucket, folder):
    table = toys.write_csv(folder / "t.csv", [("text", "image"), ("a", "s3://feed/latest.png")])
    for name in ("0.png", "1.png"):
        fs.copy_files(str(folder / name), "feed/latest.png", destination_filesystem=bucket)
        (post,) = fauxto.read_posts(table, remote=Remote(links=True))
        assert post.images[0].read_bytes() == (folder / name).read_bytes()
