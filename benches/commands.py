#!/usr/bin/env python3
"""Time every `ged` command as a whole process, on a small input, a usual one and ten times that.

    cargo xtask build
    benches/commands.py DATA [--only WORD ...] [--scale 1.0]

DATA is the folder of corpora. The inputs come from W&I train, EWT train and the tagged dialogues.
`growth` is the last time over the one before it, so that up to 10 is linear.
"""

import argparse
import itertools
import json
import shlex
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import GED, read_sentences, run, write_lines

# A command, and its small and its usual count of sentences.
CASES = [
    ("check {raw}", 1, 1000),
    ("check {tokens} --tokenized --format=jsonl", 1, 1000),
    ("check {tokens} --tokenized --format=jsonl --model=english-fast", 1, 1000),
    ("check {tokens} --tokenized --format=jsonl --model=english-accurate", 1, 100),
    ("check {tokens} --tokenized --format=jsonl --model=paper", 1, 300),
    ("check {raw} --format=tsv --model=english-fast", 1, 300),
    ("check {raw} --format=m2 --model=english-fast", 1, 300),
    ("check {raw} --format=html --model=english-fast", 1, 300),
    ("parse {tokens} --tokenized", 1, 300),
    ("edits --source={tokens} --target={corrected} --tokenized", 1, 300),
    ("edits --source={tokens} --target={corrected} --tokenized --no-parse", 1, 10_000),
    ("classify {m2}", 1, 300),
    ("classify {m2} --no-parse", 1, 10_000),
    ("classify {m2} --scheme=sercl-pos", 1, 300),
    ("apply {m2}", 1, 10_000),
    ("labels {m2}", 1, 10_000),
    ("compare --hyp={m2} --ref={m2}", 1, 10_000),
    ("audit --train {m2} --test {test} --out={out}", 100, 3000),
    ("train detector {m2} --epochs=1 --out={out}", 100, 200),
    ("train detector {m2} --frozen --out={out}", 100, 300),
    ("train parser {trees} --epochs=1 --out={out}", 50, 200),
    ("train types {m2} --no-parse --out={out}", 100, 3000),
    ("train annotator {tagged} --epochs=1 --out={annotator}", 60, 100),
    ("annotate {tagged} --model={annotator} --out={out}", 20, 100),
]

TURNS_A_DIALOGUE = 20


@dataclass
class Inputs:
    ged: Path
    data: Path
    scratch: Path

    def path(self, name: str, count: int) -> Path:
        """The file or folder that `{name}` stands for, with about `count` sentences."""
        file, learners = self.scratch / f"{count}.{name}", self.data / "wi+locness"
        match name:
            case "m2":
                return write_blocks(file, sorted(learners.glob("m2/?.train.*.m2")), count)
            case "trees":
                return write_blocks(file, sorted(self.data.glob("ud-english-ewt/*train*")), count)
            case "tokens":
                return write_lines(file, read_sentences(self.path("m2", count)))
            case "corrected":
                file.write_bytes(run([self.ged, "apply", self.path("m2", count)]).output)
            case "raw":
                lines = (learners / "json/B.train.json").read_text(encoding="utf-8").splitlines()
                essays = "\n\n".join(json.loads(line)["text"] for line in lines)
                file.write_text(". ".join(essays.split(". ")[:count]), encoding="utf-8")
            case "tagged":
                file.mkdir(exist_ok=True)
                dialogues = sorted((self.data / "unite-dialogues").rglob("*.era"))
                for dialogue in dialogues[: count // TURNS_A_DIALOGUE]:
                    shutil.copyfile(dialogue, file / dialogue.name)
            case "test":
                return learners / "m2/ABCN.dev.gold.bea19.m2"
            case "annotator":
                return self.scratch / name
            case "out":
                return Path(tempfile.mkdtemp(dir=self.scratch))
        return file

    def command(self, template: str, count: int) -> list[str | Path]:
        names = (part.split("}")[0] for part in template.split("{")[1:])
        paths = {name: self.path(name, count) for name in names}
        return [self.ged, *(word.format(**paths) for word in shlex.split(template))]


def write_blocks(file: Path, sources: list[Path], count: int) -> Path:
    """The first blocks of these files, over again if they have too few."""
    texts = (source.read_text(encoding="utf-8").strip() for source in sources)
    blocks = itertools.cycle([block for text in texts for block in text.split("\n\n")])
    return write_lines(file, [f"{block}\n" for block in itertools.islice(blocks, count)])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], help="commands that hold such a word")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the usual sizes")
    parser.add_argument("--ged", type=Path, default=GED)
    args = parser.parse_args()

    print("| `ged` | Usual sentences | Small | Usual | Ten times | Growth |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(args.ged, args.data, Path(folder))
        for template, small, usual in CASES:
            if any(word in template for word in args.only):
                count = max(small, round(usual * args.scale))
                timings = [run(inputs.command(template, n)) for n in [small, count, 10 * count]]
                cells = [f"{t.seconds:.2f} s, {t.peak_bytes / 1e6:.0f} MB" for t in timings]
                name = " ".join(word for word in template.split() if "{" not in word)
                growth = timings[2].seconds / timings[1].seconds
                print(f"| `{name}` | {count:,} | {' | '.join(cells)} | {growth:.1f} |", flush=True)


if __name__ == "__main__":
    main()
