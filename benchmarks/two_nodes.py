"""Two Ray nodes on this machine, one of them killed mid-run, against the command line. Usage: TABLE [POSTS]"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import FAUXTO, distinct_posts, machine, timed, write_table

from fauxto.checking.cluster import without_telemetry

posts = distinct_posts(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 300)
with tempfile.TemporaryDirectory() as scratch, without_telemetry(loopback=True):
    import ray
    from ray.cluster_utils import Cluster

    folder = Path(scratch)
    check = [*FAUXTO, "check", write_table(posts, folder / "posts.csv"), "--no-cache"]
    plain = timed(*check, "-o", folder / "plain.jsonl")
    local = timed(*check, "-o", folder / "local.jsonl", "--ray", "local")
    cluster, cpus = Cluster(), max(1, os.cpu_count() // 2)
    cluster.add_node(num_cpus=cpus, include_dashboard=False)
    worker = cluster.add_node(num_cpus=cpus)
    start = time.perf_counter()
    run = subprocess.Popen(
        list(map(str, [*check, "--json", "--ray", cluster.address])),
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
    )
    try:
        rows = [json.loads(run.stdout.readline()) for _ in range(len(posts) // 3)]
        cluster.remove_node(worker, allow_graceful=False)
        print(f"{machine()}; a node was killed after {len(rows)} of {len(posts)} rows", flush=True)
        rows += map(json.loads, run.stdout)
        seconds = time.perf_counter() - start
    finally:
        run.kill()
        ray.shutdown()
        cluster.shutdown()
    expected, on_one = ([json.loads(line) for line in (folder / f"{name}.jsonl").open()] for name in ("plain", "local"))

print(f"the command line: {len(posts) / plain.seconds:.2f} posts/s")
for name, got, took in (("--ray local", on_one, local.seconds), ("two nodes, one killed", rows, seconds)):
    same = [row["id"] for row in got] == [row["id"] for row in expected]
    gap = max(abs(a["score"] - b["score"]) for a, b in zip(got, expected, strict=True))
    print(f"{name}: {plain.seconds / took:.2f} of its speed; each row once, in order: {same}; scores within {gap:.4f}")
