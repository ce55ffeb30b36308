#!/usr/bin/env python3
"""Run the benchmarks, each beside its peers. `cargo xtask bench` builds `ged` and calls this.

pip install -r benches/requirements.txt && python -m spacy download en_core_web_sm
GED_DATA=DIR cargo xtask bench [PART ...]
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from timing import BENCHES, GED, Command


def parts(data: Path) -> dict[str, Command]:
    def script(name: str, *arguments: str | Path) -> Command:
        return [sys.executable, BENCHES / f"{name}.py", *arguments]

    learners, test = data / "wi+locness/m2", data / "fce/m2/fce.test.gold.bea19.m2"
    train = sorted(learners.glob("?.train.*.m2"))
    gera = [data / f"russian-learner/gera/GERA.{part}.m2" for part in ["train", "test"]]
    return {
        "libraries": ["cargo", "bench", "--workspace", "--bench=libraries"],
        "commands": script("commands", data),
        "check": script("check", test),
        "adapters": script("adapters", learners / "B.train.gold.bea19.m2"),
        "parse": script("parse", data / "ud-english-ewt/en_ewt-ud-test.conllu"),
        "edits": script("edits", GED, data, "--parser"),
        "maxent": script("maxent", *gera),
        "generate": script("generate"),
        "compare": script("compare", GED, data),
        "bootstrap": script("bootstrap"),
        "audit": script("audit", "--train", *train, "--test", test),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    args = parser.parse_args()
    data = Path(os.environ.get("GED_DATA") or parser.error("set GED_DATA")).resolve()
    commands, failed = parts(data), []
    if unknown := set(args.parts) - commands.keys():
        parser.error(f"no part is called {unknown.pop()}; there are {', '.join(commands)}")

    environment = os.environ | {"GED_DATA": str(data)}
    for name in args.parts or commands:
        print(f"\n== {name}", flush=True)
        if subprocess.run(commands[name], cwd=BENCHES.parent, env=environment).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
