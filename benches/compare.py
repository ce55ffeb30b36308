"""Times `ged compare` and `errant_compare` as whole processes, and checks that they agree.

Usage: python benches/compare.py GED DATA
GED is the program, and DATA the folder of corpora. The Python that runs this needs `errant`.
"""

import importlib.metadata
import sys
import sysconfig
import tempfile
from pathlib import Path

from timing import best_of


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    ged, data = sys.argv[1], Path(sys.argv[2])
    # errant_compare spends most of its time importing spaCy, so its scorer is also timed alone.
    scorer = importlib.metadata.distribution("errant").locate_file("errant/commands/compare_m2.py")
    peers = {
        "errant_compare": [str(Path(sysconfig.get_path("scripts"), "errant_compare"))],
        "its scorer alone": [sys.executable, str(scorer)],
    }
    systems = [path.read_bytes() for path in sorted(data.glob("system-outputs/*.m2"))]
    gold = (data / "wi+locness/m2/ABCN.dev.gold.bea19.m2").read_bytes()
    cases = {
        "one system": systems[-1:],
        "one system, ten times": systems[-1:] * 10,
        "all systems, ten times": systems * 10,
    }
    with tempfile.TemporaryDirectory() as folder:
        hyp, ref = Path(folder, "hyp.m2"), Path(folder, "ref.m2")
        flags = ["-hyp", str(hyp), "-ref", str(ref)]
        for case, parts in cases.items():
            hyp.write_bytes(b"".join(parts))
            ref.write_bytes(gold * len(parts))
            ours = best_of(10, [ged, "compare", *flags])
            print(f"{case}\n  {'ged compare':17} {ours.seconds * 1e3:8.1f} ms")
            for name, command in peers.items():
                theirs = best_of(2, command + flags)
                if theirs.output != ours.output:
                    sys.exit(f"{name} prints another table")
                ratio = theirs.seconds / ours.seconds
                print(f"  {name:17} {theirs.seconds * 1e3:8.1f} ms  {ratio:.1f}x")


if __name__ == "__main__":
    main()
