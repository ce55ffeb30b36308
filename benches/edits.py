"""Times `ged edits` and `errant_parallel` as whole processes, with the same flags.

Usage: python benches/edits.py GED DATA [--lines N] [--parser]
GED is the program, and DATA the folder of corpora. The Python that runs this needs `errant` and
spaCy's `en_core_web_sm`. Both get the first N lines of a system's output, and then one line.
"""

import argparse
import json
import resource
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path


def timed(command: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and seconds of processor time."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def f1(ged: str, hypothesis: str, reference: str) -> float:
    command = [ged, "compare", "-hyp", hypothesis, "-ref", reference, "-b", "1", "--format=json"]
    return float(json.loads(subprocess.check_output(command))["f"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ged")
    parser.add_argument("data", type=Path)
    parser.add_argument("--lines", type=int, default=2000)
    parser.add_argument("--parser", action="store_true", help="also time the built-in parser")
    args = parser.parse_args()
    peer = str(Path(sysconfig.get_path("scripts"), "errant_parallel"))
    ours = {"--no-parse": (["--no-parse"], 5)}
    if args.parser:
        ours["with the parser"] = ([], 1)

    with tempfile.TemporaryDirectory() as folder:
        source, target, our_m2, their_m2 = (f"{folder}/{name}" for name in ["s", "t", "a", "b"])
        for count in [args.lines, 1]:
            for name, path in [("source.txt", source), ("Riken-Tohoku.txt", target)]:
                lines = (args.data / "system-outputs" / name).read_bytes().splitlines(True)[:count]
                Path(path).write_bytes(b"".join(lines))
            flags = ["-orig", source, "-cor", target, "-out"]
            their_wall, their_cpu = timed([peer, *flags, their_m2])
            print(f"{len(lines)} lines")
            print(f"  {'errant_parallel':26}{their_wall:8.3f} s {their_cpu:8.3f} s of CPU")
            for name, (more, runs) in ours.items():
                command = [args.ged, "edits", *flags, our_m2, *more]
                wall, cpu = min(timed(command) for _ in range(runs))
                print(
                    f"  ged edits {name:16}{wall:8.3f} s {cpu:8.3f} s of CPU"
                    f"  {their_wall / wall:.1f}x  F1 {f1(args.ged, our_m2, their_m2):.3f}"
                )


if __name__ == "__main__":
    main()
