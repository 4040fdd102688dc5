"""Runs a side of the benchmark, and measures its time and memory from outside."""

import contextlib
import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil


def tree_bytes(root: psutil.Process) -> int:
    """Pages that forked workers share count once. With no workers the system's own peak is exact."""
    with contextlib.suppress(psutil.Error):
        if workers := root.children(recursive=True):
            return sum(process.memory_full_info().pss for process in [root, *workers])
    return 0


def measure(command: Sequence[object], **environment: str) -> dict[str, Any]:
    """The JSON on the command's last line, with `wall_seconds` and `peak_mb` added."""
    sampled = [0]
    ended = threading.Event()
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = psutil.Popen(
            [str(part) for part in command], stdout=out, stderr=errors, env=os.environ | environment
        )

        def sample() -> None:
            while not ended.wait(1):
                sampled.append(tree_bytes(process))

        threading.Thread(target=sample, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        ended.set()
        out.seek(0)
        errors.seek(0)
        if status != 0:
            raise RuntimeError(f"{command} failed:\n{errors.read()}")
        peak = max(usage.ru_maxrss * 1024, *sampled)
        result: dict[str, Any] = json.loads(out.readlines()[-1])
        return result | {"wall_seconds": seconds, "peak_mb": peak / 2**20}


def seconds_to_first_frame(window: Path, home: Path) -> float:
    """Until Qt says that it has put the painted window on an X server's screen."""
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"],
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            assert server.stdout
            environment = os.environ | {
                "DISPLAY": ":" + server.stdout.readline().strip(),
                "QT_QPA_PLATFORM": "xcb",
                "QT_LOGGING_RULES": "qt.widgets.painting.debug=true",
                "QT_FORCE_STDERR_LOGGING": "1",
                "XDG_CONFIG_HOME": str(home),
            }
            started = time.perf_counter()
            with subprocess.Popen(
                [window], stderr=subprocess.PIPE, text=True, env=environment
            ) as app:
                assert app.stderr
                shown = any("Flushing" in line for line in app.stderr)
                seconds = time.perf_counter() - started
                app.kill()
        finally:
            server.terminate()
    if not shown:
        raise RuntimeError(f"{window} ended without showing a window")
    return seconds
