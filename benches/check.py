#!/usr/bin/env python3
"""Time `ged check` and `Detector` beside the Python ways to run the BART encoder.

    cargo xtask build
    pip install torch transformers onnx onnxruntime openvino
    benches/check.py FILE [--peers NAME ...] [--rounds 3] [--ged-args='--precision f32']

FILE is an M2 file (*.m2), or text with one tokenised sentence a line. Each figure is the best
round. The peers only tokenise and encode, and their loading is not timed. ged also scores and
prints, and its start-up, measured on one sentence, is subtracted.
"""

import argparse
import json
import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any

from timing import BENCHES, GED, best_of, read_sentences, run, write_lines

SINGLE_SENTENCES = 500

FIRST_RESULT = """
import sys
from transformers import AutoTokenizer, BartModel
inputs = AutoTokenizer.from_pretrained("facebook/bart-base")(sys.argv[1], return_tensors="pt")
print(BartModel.from_pretrained("facebook/bart-base").get_encoder()(**inputs)[0].shape)
"""


def run_peers(args: argparse.Namespace, file: Path, batch: int) -> list[dict[str, Any]]:
    command: list[str | Path] = [sys.executable, BENCHES / "encoder-peers.py", file]
    command += [f"--rounds={args.rounds}", f"--batch={batch}"]
    output = run(command + (["--peers", *args.peers] if args.peers else [])).output
    return [json.loads(line) for line in output.splitlines()]


def whole_file(args: argparse.Namespace, file: Path, first: Path, count: int) -> float:
    """Prints sentences a second, and gives the start-up time of the first model."""
    speeds, start_ups = {}, []
    for model in args.models:
        command = [args.ged, "check", "--tokenized", "--format=jsonl", f"--model={model}"]
        # One more round, since the first may download the encoder or read it from a cold disk.
        start_up = best_of(args.rounds + 1, [*command, *args.ged_args, first]).seconds
        whole = best_of(args.rounds, [*command, *args.ged_args, file])
        if whole.output.count(b"\n") != count or whole.seconds <= start_up:
            sys.exit(f"{args.file} was not all checked, or is too short to time")
        # Subtracting the start-up subtracts its one sentence too.
        speeds[model] = (count - 1) / (whole.seconds - start_up)
        start_ups.append(start_up)
        print(f"{model:<22}starts in {start_up:.2f} s; peak {whole.peak_bytes / 1e6:.0f} MB")
    peers = {row["peer"]: row["sentences_per_second"] for row in run_peers(args, file, 32)}
    for name, speed in (peers | speeds).items():
        print(f"{name:<22}{speed:8.0f} sentences/s {speed / max(peers.values()):6.2f}x")
    return start_ups[0]


def single_calls(args: argparse.Namespace, file: Path) -> None:
    bench = ["cargo", "bench", "--quiet", "--workspace", "--bench=calls", "--"]
    ours = json.loads(run([*bench, file, str(args.rounds)]).output)
    print(f"\n{'one sentence a call':<22}{'median':>11}{'99th':>11}")
    for row in [*run_peers(args, file, 1), {"peer": "Detector", **ours}]:
        print(f"{row['peer']:<22}{row['median_ms']:8.2f} ms{row['p99_ms']:8.2f} ms")
    for way in ["one_thread", "eight_threads", "one_call"]:
        print(f"{way:<22}{ours[way]:8.0f} sentences/s {ours[way] / ours['one_thread']:6.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--peers", nargs="+", help="default: all")
    parser.add_argument("--models", nargs="+", default=["english", "english-fast"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ged", type=Path, default=GED)
    parser.add_argument("--ged-args", type=shlex.split, default=[], help="more for `ged check`")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    sentences = read_sentences(args.file)

    print(f"{len(sentences)} sentences, best of {args.rounds}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        file, first, some = (
            write_lines(Path(folder, f"{count}.txt"), sentences[:count])
            for count in [len(sentences), 1, SINGLE_SENTENCES]
        )
        ours = whole_file(args, file, first, len(sentences))
        single_calls(args, some)
    theirs = best_of(args.rounds, [sys.executable, "-c", FIRST_RESULT, sentences[0]]).seconds
    print(f"\nfirst result: ged {ours:.2f} s, transformers {theirs:.2f} s, {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
