"""Uses an exported page in headless Chromium.

A stand-in takes the place of ONNX Runtime Web, and hands the page's model and pixels to Python's
ONNX Runtime. All else is the page as it was exported.
"""

import base64
import json
import queue
import re
import shutil
import subprocess
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

STAND_IN = """<script>
const post = async (path, body) => (await fetch(path, { method: "POST", body })).json();
const ort = {
    Tensor: function (type, data, dims) { Object.assign(this, { type, data, dims }); },
    InferenceSession: { create: async bytes => (await post("/create", bytes), {
        run: ({ image }) => post(`/run/${image.type}/${image.dims.join("/")}`, image.data) }) },
};
</script>"""

USER = """<script>
const until = async test => { while (!test()) await new Promise(go => setTimeout(go, 20)); };
const answerTo = async action => {
    part("answer").textContent = "";
    action();
    await until(() => part("answer").textContent || part("message").textContent);
    const rows = [...part("chances").rows].map(
        ({cells}) => `${cells[0].textContent} ${cells[2].textContent}`);
    return [part("answer").textContent || part("message").textContent, ...rows].join("; ");
};
(async () => {
    await until(() => !part("camera").disabled);
    const shown = [];
    for (const image of IMAGES) {
        const dataTransfer = new DataTransfer();
        const bytes = Uint8Array.from(atob(image), c => c.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], "a.png"));
        const drop = new DragEvent("drop", { dataTransfer });
        shown.push(await answerTo(() => document.dispatchEvent(drop)));
    }
    shown.push(await answerTo(() => part("camera").click()));
    part("camera").click();
    await turn;
    post("/shown", JSON.stringify(shown));
})();
</script>"""


def browser() -> str | None:
    return shutil.which("chromium") or shutil.which("google-chrome")


def answers_of_page(folder: Path, images: list[Path]) -> list[str]:
    """What it shows for each dropped image and then for the camera, its lines joined by "; "."""
    page = re.sub(r'<script src="https:.*</script>', STAND_IN, (folder / "index.html").read_text())
    encoded = [base64.b64encode(image.read_bytes()).decode() for image in images]
    (folder / "index.html").write_text(page + USER.replace("IMAGES", json.dumps(encoded)))
    sessions: list[Any] = []
    shown: queue.Queue[list[str]] = queue.Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            what, *details = self.path.split("/")[1:]
            answer = {}
            if what == "create":
                sessions.append(onnxruntime.InferenceSession(body))
            elif what == "run":
                image = np.frombuffer(body, details[0]).reshape([int(n) for n in details[1:]])
                outputs = zip(
                    sessions[0].get_outputs(), sessions[0].run(None, {"image": image}), strict=True
                )
                answer = {
                    output.name: {"data": values.ravel().tolist()} for output, values in outputs
                }
            else:
                shown.put(json.loads(body))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *_: object) -> None:
            pass

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = [
            "--headless",
            "--no-sandbox",
            "--disable-background-networking",
            f"--user-data-dir={profile}",
        ]
        flags += ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        command = [str(browser()), *flags, f"http://127.0.0.1:{server.server_port}/"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as chromium:
            try:
                return shown.get(timeout=120)
            finally:
                chromium.terminate()
                server.shutdown()
