"""What the benchmark scripts share: timing whole processes, and reading sentences."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
GED = Path(os.environ.get("CARGO_TARGET_DIR", BENCHES.parent / "target")) / "release/ged"

Command = Sequence[str | Path]

# A child's peak memory is at least its parent's, so a small process starts it.
STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds = time.perf_counter() - start
print("", seconds, used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


@dataclass
class Timing:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: bytes


def run(command: Command) -> Timing:
    """Runs a program to its end, and exits if it fails. Linux and macOS only."""
    with tempfile.TemporaryFile() as output:
        done = subprocess.run(
            [sys.executable, "-Sc", STOPWATCH, *command], stdout=output, stderr=subprocess.PIPE
        )
        if done.returncode != 0:
            sys.exit(f"`{shlex.join(map(str, command))}` failed:\n{done.stderr.decode()}")
        seconds, cpu_seconds, peak = map(float, done.stderr.split()[-3:])
        output.seek(0)
        unit = 1 if sys.platform == "darwin" else 1024
        return Timing(seconds, cpu_seconds, int(peak) * unit, output.read())


def best_of(rounds: int, command: Command) -> Timing:
    """The quickest round."""
    return min((run(command) for _ in range(rounds)), key=lambda timing: timing.seconds)


def read_sentences(path: Path) -> list[str]:
    """The sentences of an M2 file, or the lines of any other."""
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    if path.suffix.lower() == ".m2":
        lines = [line[2:] for line in lines if line.startswith("S ")]
    return [" ".join(words) for line in lines if (words := line.split())]


def write_lines(path: Path, lines: Sequence[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path
