#!/usr/bin/env python3
"""Time `ged check` beside the Python ways to run the BART encoder, on the same sentences.

    cargo xtask build
    pip install torch transformers onnx onnxruntime openvino
    benches/check.py FILE [--peers NAME ...] [--rounds 3] [--ged-args='--precision float32']

FILE is an M2 file (*.m2), or text with one tokenised sentence a line. Each figure is the best
round. The peers only tokenise and encode, and their loading is not timed. ged also scores and
prints, and its start-up, measured on one sentence, is subtracted. Linux and macOS only.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
BASELINE = "transformers-default"


@dataclass
class Timing:
    seconds: float
    peak_bytes: int


def read_sentences(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    if path.suffix.lower() == ".m2":
        lines = [line[2:] for line in lines if line.startswith("S ")]
    return [" ".join(words) for line in lines if (words := line.split())]


def write_sentences(path: Path, sentences: list[str]) -> Path:
    path.write_text("".join(f"{sentence}\n" for sentence in sentences), encoding="utf-8")
    return path


def run_ged(command: list[str], sentence_count: int) -> Timing:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        # Unlike `wait`, this gives the memory of this one child.
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        printed = sum(1 for _ in output)
    if process.returncode != 0 or printed != sentence_count:
        sys.exit(
            f"`{shlex.join(command)}` ended with status {process.returncode} "
            f"after {printed} of {sentence_count} sentences"
        )
    return Timing(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def time_ged(command: list[str], sentences: list[str], rounds: int, scratch: Path) -> Timing:
    """The shortest time and the highest peak of all rounds."""
    file = write_sentences(scratch / "ged.txt", sentences)
    runs = [run_ged([*command, str(file)], len(sentences)) for _ in range(rounds)]
    return Timing(min(run.seconds for run in runs), max(run.peak_bytes for run in runs))


def time_peers(
    names: list[str] | None, sentences: list[str], rounds: int, scratch: Path
) -> dict[str, float]:
    """Sentences a second for each peer; for all of them if `names` is None."""
    if names == []:
        return {}
    file = write_sentences(scratch / "peers.txt", sentences)
    command = [sys.executable, str(BENCHES / "encoder-peers.py"), str(file), f"--rounds={rounds}"]
    peers = subprocess.run(command + (["--peers", *names] if names else []), stdout=subprocess.PIPE)
    if peers.returncode != 0:
        sys.exit("the peers failed")
    results = map(json.loads, peers.stdout.splitlines())
    return {result["peer"]: result["sentences_per_second"] for result in results}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--peers", nargs="*", help="default: all; none if no name follows")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ged", type=Path, default=BENCHES.parent / "target/release/ged")
    parser.add_argument("--ged-args", type=shlex.split, default=[], help="more for `ged check`")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not args.file.exists():
        parser.error(f"{args.file} does not exist")
    if not args.ged.is_file():
        parser.error(f"{args.ged} does not exist; run `cargo xtask build`")
    return args


def main() -> None:
    args = parse_arguments()
    sentences = read_sentences(args.file)
    if len(sentences) < 2:
        sys.exit(f"{args.file} has fewer than two sentences")
    command = [str(args.ged.resolve()), "check", "--tokenized", "--format", "jsonl", *args.ged_args]

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        # One more round, since the first may download the encoder or read it from a cold disk.
        start_up = time_ged(command, sentences[:1], args.rounds + 1, scratch)
        whole = time_ged(command, sentences, args.rounds, scratch)
        if whole.seconds <= start_up.seconds:
            sys.exit(f"{args.file} is too short to tell its time from the start-up")
        peers = time_peers(args.peers, sentences, args.rounds, scratch)

    # Subtracting the start-up subtracts its one sentence too.
    speed = (len(sentences) - 1) / (whole.seconds - start_up.seconds)
    print(f"{len(sentences)} sentences, best of {args.rounds}, {os.cpu_count()} cores")
    for name, sentences_per_second in [*peers.items(), ("ged", speed)]:
        print(f"{name:<22}{sentences_per_second:8.1f} sentences/s")
    print(f"ged: {whole.seconds:.2f} s in all, of which start-up {start_up.seconds:.2f} s")
    print(f"ged: peak memory {whole.peak_bytes / 1e6:.0f} MB")
    if BASELINE in peers:
        print(f"ged / {BASELINE}: {speed / peers[BASELINE]:.2f}")
    if peers:
        fastest = max(peers, key=lambda name: peers[name])
        print(f"ged / fastest peer ({fastest}): {speed / peers[fastest]:.2f}")


if __name__ == "__main__":
    main()
