"""Drives headless browsers on local files, with their own networking off."""

import base64
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

CHROMIUM_FLAGS = [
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


FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "fission.autostart": False,
}
WEBDRIVER_KEYS = {"Enter": "\ue007", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}

# The page says which address it has drawn.
DRAWN = """new Promise((done, fail) => {
    const look = tries => document.body.dataset.address === location.hash ? done()
        : tries ? setTimeout(look, 5, tries - 1) : fail(new Error("the page is not drawn"));
    setTimeout(look, 5, 4000);
})"""


class Browser:
    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        self.profile.cleanup()

    def open(self, path, address=""):
        """The path must be another than the last, or the page is not loaded again."""
        self.load(Path(path).resolve().as_uri() + address)
        self.settle()

    def reload(self):
        self.load()
        self.settle()

    def back(self):
        self.value("new Promise(done => { window.onhashchange = () => done(); history.back(); })")
        self.settle()

    def settle(self):
        self.value(DRAWN)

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
        element = f"document.querySelectorAll({json.dumps(selector)})[{position}]"
        box = self.value(
            f"({element}.scrollIntoView({{block: 'nearest'}}), {element}.getClientRects()[0].toJSON())"
        )
        self.click_at(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))
        self.settle()

    def click_on(self, selector, text):
        labels = f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)"
        self.click(selector, self.value(labels).index(text))

    def type(self, selector, text):
        """Replaces what the box holds."""
        self.click(selector)
        self.value("document.activeElement.select()")
        self.insert(text)
        self.settle()

    def press(self, key):
        self.strike(key)
        self.settle()


class Chromium(Browser):
    """Over the DevTools pipe, which opens no port."""

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = CHROMIUM_FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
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

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def load(self, url=None):
        """Without a URL, it reloads."""
        self.events = []
        self.call("Page.navigate", url=url) if url else self.call("Page.reload")
        while not self.sent("Page.loadEventFired"):
            self.receive()

    def value(self, expression):
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, x=x, y=y)

    def insert(self, text):
        self.call("Input.insertText", text=text)

    def strike(self, key):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key)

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


class Firefox(Browser):
    """Over Marionette, on a loopback port that Firefox chooses."""

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(self.profile.name)
        (folder / "user.js").write_text(
            "".join(
                f'user_pref("{name}", {json.dumps(value)});\n'
                for name, value in FIREFOX_PREFERENCES.items()
            )
        )
        self.process = subprocess.Popen(
            [shutil.which("firefox-esr") or "firefox", "--headless", "--marionette"]
            + ["--no-remote", "--profile", folder],
            env={**os.environ, "HOME": str(folder), "MOZ_CRASHREPORTER_DISABLE": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        port = folder / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            assert self.process.poll() is None, "Firefox has ended"
            time.sleep(0.05)
        with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()
        self.call("NewSession")

    def close(self):
        self.stream.close()
        super().close()

    def receive(self):
        size = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox has ended"
            size += byte
        return json.loads(self.stream.read(int(size)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result

    def resize(self, width, height):
        self.call("SetWindowRect", width=width, height=height)

    def load(self, url=None):
        self.call("Navigate", url=url) if url else self.call("Refresh")
        self.value(
            "void (window.faults = [], window.onerror = window.onunhandledrejection ="
            " e => window.faults.push(`${e.reason || e}`))"
        )

    def value(self, expression):
        return self.call("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def act(self, kind, actions):
        self.call("PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def click_at(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.act("pointer", [{"type": "pointerMove", "duration": 0, "x": x, "y": y}, *presses])

    def insert(self, text):
        self.act("key", [{"type": kind, "value": c} for c in text for kind in ("keyDown", "keyUp")])

    def strike(self, key):
        self.insert(WEBDRIVER_KEYS.get(key, key))

    def complaints(self):
        return self.value("window.faults")
