#!/usr/bin/env python3
"""Time `ged annotate` as a whole process, on a folder of UCLEE dialogues.

    cargo xtask build
    target/release/ged train annotator DIR --out MODEL
    benches/annotate.py DIR MODEL [--rounds 3] [--threads N]

Each figure is the best round. It covers reading, loading the model, tagging and writing. Start-up
is measured on one short line, and the rate is given with and without it.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree


def best_of(rounds: int, command: list[str]) -> float:
    """The shortest time in seconds."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        subprocess.run(command, input=b"Hello.\n", capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--ged", type=Path, default=Path(__file__).parent / "../target/release/ged")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    files = sorted(args.folder.glob("*.era"))
    if not files:
        parser.error(f"{args.folder} has no .era file")
    turns = sum(len(ElementTree.parse(file).findall(".//turn[@type='student']")) for file in files)

    command = [str(args.ged.resolve()), "annotate", "--model", str(args.model)]
    if args.threads:
        command += ["--threads", str(args.threads)]
    start_up = best_of(args.rounds, command)
    with tempfile.TemporaryDirectory() as out:
        seconds = best_of(args.rounds, [*command, *map(str, files), "--out", out, "--overwrite"])
    print(f"{turns} turns in {len(files)} files, best of {args.rounds}: {seconds:.2f} s")
    print(f"{turns / seconds:8.0f} turns/s in all")
    print(f"{turns / (seconds - start_up):8.0f} turns/s after a start-up of {start_up:.2f} s")


if __name__ == "__main__":
    main()
