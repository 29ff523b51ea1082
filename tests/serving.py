"""`fauxto serve` as a process of its own, on a free loopback port."""

import re
import subprocess
import sys
import time

import httpx2


class Server:
    def __init__(self, *options, port=0):
        command = [sys.executable, "-m", "fauxto", "serve", "--port", str(port), *map(str, options)]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        said = ""
        while not (found := re.search(r"Open (http://\S+:(\d+))\n", said)):
            said += (line := self.process.stderr.readline())
            assert line, said
        self.url, self.port = found[1], int(found[2])
        self.client = httpx2.Client(base_url=self.url, timeout=120, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def check(self, text, picture, **options):
        return self.client.post(
            "/v1/check", data={"text": text}, files={"image": (picture.name, picture.read_bytes())}, **options
        )

    def loaded(self):
        """The newest queue, once it is full."""
        while (queue := self.client.get("/v1/review/queues").json()[0])["done"] < queue["total"] and not queue["error"]:
            time.sleep(0.05)
        return queue
