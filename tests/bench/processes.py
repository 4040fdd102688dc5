"""Runs a side of the benchmark, and measures its time and memory from outside."""

import contextlib
import itertools
import json
import os
import re
import subprocess
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil


def watch_memory(root: psutil.Process, ended: threading.Event, samples: list[int]) -> None:
    """Reads the process's own peak often. Adding up its workers is slow, so that is done seldom.

    The peak that wait4 gives would not do: it starts from that of the parent.
    """
    with contextlib.suppress(OSError):
        for turn in itertools.count():
            status = Path(f"/proc/{root.pid}/status").read_text()
            samples += [int(size) * 1024 for size in re.findall(r"VmHWM:\s*(\d+)", status)]
            with contextlib.suppress(psutil.Error):
                if turn % 20 == 0 and (workers := root.children(recursive=True)):
                    # Pages that forked workers share count once.
                    samples.append(sum(each.memory_full_info().pss for each in [root, *workers]))
            if ended.wait(0.05):
                return


def measure(command: Sequence[object], **environment: str) -> dict[str, Any]:
    """The JSON on the command's last line, with `wall_seconds` and `peak_mb` added."""
    samples: list[int] = []
    ended = threading.Event()
    line = [str(part) for part in command]
    started = time.perf_counter()
    with psutil.Popen(
        line,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    ) as process:
        threading.Thread(target=watch_memory, args=(process, ended, samples), daemon=True).start()
        out, errors = process.communicate()
    seconds = time.perf_counter() - started
    ended.set()
    if process.returncode != 0:
        raise RuntimeError(f"{line} failed:\n{errors}")
    result: dict[str, Any] = json.loads(out.splitlines()[-1])
    return result | {"wall_seconds": seconds, "peak_mb": max(samples) / 2**20}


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
