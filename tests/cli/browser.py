"""Drives headless Chromium over its DevTools pipe, which opens no port."""

import base64
import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
]


class Browser:
    def __init__(self, width=1500, height=950):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
        self.process = subprocess.Popen(
            # Chromium wants the pipe on descriptors 3 and 4.
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
            + [
                shutil.which("chromium") or "chromium",
                *flags,
                f"--user-data-dir={self.profile.name}",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self.pending, self.events, self.count, self.session = b"", [], 0, None
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)[
            "sessionId"
        ]
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.pending:
            chunk = self.process.stdout.read1(1 << 20)
            assert chunk, "Chromium has ended"
            self.pending += chunk
        message, self.pending = self.pending.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params}
        if self.session:
            message["sessionId"] = self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.count:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def sent(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, address=""):
        for url in ("about:blank", Path(path).resolve().as_uri() + address):
            self.events = []
            self.call("Page.navigate", url=url)
            while not self.sent("Page.loadEventFired"):
                self.receive()

    def value(self, expression):
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def settle(self):
        self.value("new Promise(done => requestAnimationFrame(() => setTimeout(done, 20)))")

    def texts(self, selector):
        """Of the elements that can be seen."""
        return self.value(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            ".filter(e => e.getBoundingClientRect().width).map(e => e.textContent)"
        )

    def rectangles(self, selector):
        return self.value(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.getBoundingClientRect().toJSON())"
        )

    def click(self, selector, position=0):
        box = self.rectangles(selector)[position]
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **point)
        self.settle()

    def type(self, selector, text):
        self.click(selector)
        self.call("Input.insertText", text=text)

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key)
        self.settle()

    def complaints(self):
        """Console output, exceptions, dialogs, and requests for anything but the page."""
        kinds = [
            "Runtime.exceptionThrown",
            "Runtime.consoleAPICalled",
            "Log.entryAdded",
            "Page.javascriptDialogOpening",
        ]
        requests = [
            r["request"]["url"]
            for r in self.sent("Network.requestWillBeSent")
            if r["type"] != "Document"
        ]
        return [event for kind in kinds for event in self.sent(kind)] + [
            url for url in requests if url != "data:,"
        ]

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
