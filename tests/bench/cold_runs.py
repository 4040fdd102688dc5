"""Runs the command line as a first-time user would, with empty caches."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from processes import measure

Json = dict[str, Any]


class ColdRuns:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args, self.scratch = args, scratch

    def fresh(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def cli(self, *arguments: object) -> Json:
        command = [self.args.bin / "pupil-cli", *arguments, "--json"]
        return measure(command, PUPIL_CACHE_DIR=str(self.fresh()))
