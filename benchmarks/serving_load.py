"""The HTTP server against the command line, alone, and under overload. Usage: TABLE [POSTS]"""

import json
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
from common import FAUXTO, distinct_posts, machine, timed, write_table

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from serving import Server

count = int(sys.argv[2]) if len(sys.argv) > 2 else 200
everything = distinct_posts(sys.argv[1], count + 3000)
posts, lone, flood = everything[:count], everything[count : count + 20], everything[count + 20 :]


def ask(post):
    start = time.perf_counter()
    files = {"image": (post.images[0].name, post.images[0].read_bytes())}
    answer = client.post("/v1/check", data={"text": post.text}, files=files)
    return answer.status_code, time.perf_counter() - start, answer.json().get("score")


def gigabytes():
    (line,) = (line for line in client.get("/metrics").text.splitlines() if line.startswith("process_resident"))
    return float(line.split()[1]) / 1e9


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    command = timed(
        *FAUXTO, "check", write_table(posts, folder / "posts.csv"), "-o", folder / "out.jsonl", "--no-cache"
    )
    expected = [json.loads(line)["score"] for line in (folder / "out.jsonl").read_text().splitlines()]
    with Server("--archive", folder / "archive", "--no-cache") as server:
        client = httpx2.Client(base_url=server.url, timeout=120, trust_env=False, limits=httpx2.Limits())
        print(machine())
        print(f"a lone request: {statistics.median(ask(post)[1] for post in lone) * 1000:.0f} ms, the median of 20")
        start = time.perf_counter()
        with ThreadPoolExecutor(16) as pool:
            answers = list(pool.map(ask, posts))
        seconds = time.perf_counter() - start
        print(f"16 clients: {count / seconds:.2f} posts/s, {command.seconds / seconds:.2f} of the command line's")
        print(f"statuses {dict(Counter(status for status, _, _ in answers))}")
        print(f"largest difference in score {max(abs(a[2] - b) for a, b in zip(answers, expected, strict=True)):.4f}")

        rate, answers, memory, threads = 10 * count / seconds, [], [], []
        start = time.perf_counter()
        for number in range(int(40 * rate)):
            time.sleep(max(0, start + number / rate - time.perf_counter()))
            post = flood[number % len(flood)]
            threads.append(threading.Thread(target=lambda post=post: answers.append(ask(post))))
            threads[-1].start()
            if number % int(10 * rate) == 0:
                memory.append(gigabytes())
        for thread in threads:
            thread.join()
        refusals = [seconds for status, seconds, _ in answers if status == 503]
        print(f"{rate:.0f} requests/s for 40 s: statuses {dict(Counter(status for status, _, _ in answers))}")
        print(
            f"a refusal takes {statistics.median(refusals) * 1000:.0f} ms (median), {max(refusals) * 1000:.0f} at most"
        )
        print("memory every 10 s:", *(f"{value:.2f}" for value in (*memory, gigabytes())), "GB")
