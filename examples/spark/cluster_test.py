"""Runs check_essays.py on two local executors, kills one midway, and compares with one process.

Usage: cluster_test.py ARCHIVE. Needs Java 17 or later, and requirements.txt.
"""

import itertools
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil
import pyarrow.parquet
import pyspark

MODEL = "english-fast"
OPTIONS = ["--precision=f32"]
PARTITIONS = 4
TOLERANCE = 1e-3
PATIENCE_SECONDS = 600

OPENINGS = [
    "Last summer I goed to the coast with my two cousin.",
    "My neighbour is retired pilot who keep bees.",
    "Our town should to build a second library.",
    "I am learning the cello since three years.",
    "The café near the station sells “home-made” soup.",
    "Nobody in my class like the new timetable.",
]
ENDINGS = [
    "It was more cheap than we expected.",
    "I recomend it to everyone who have time.\n\nPlease write me soon!",
    "There is many reasons for this, and I will explain they.",
    "We talked about it all evening.",
    "If I would have more money, I will do it again 🙂",
    "My sister do not agree with me about that.",
]
ODD_LINES = [b'{"id": "empty", "text": ""}', b'{"id": 7, "text": "He go."}', b"", b"  "]
BAD_LINES = [b'{"id": "no text"}', b'{"id": "cut", "text": "She', b'{"text": "caf\xe9"}']


def write_essays(file: Path) -> None:
    essays = enumerate(itertools.product(OPENINGS, ENDINGS))
    records = [{"id": f"essay {number}", "text": " ".join(parts)} for number, parts in essays]
    lines = [json.dumps(record, ensure_ascii=False).encode() for record in records]
    file.write_bytes(b"\n".join(lines[:20] + ODD_LINES + BAD_LINES + lines[20:]) + b"\n")


def start_job(scratch: Path, arguments: list[str | Path]) -> subprocess.Popen[bytes]:
    # Workers write under SPARK_HOME, so they get one that is deleted afterwards.
    home = scratch / "spark"
    home.mkdir()
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(Path(pyspark.__file__).parent / part)
    environment = os.environ | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
        "SPARK_LOCAL_DIRS": str(scratch),
        "PYSPARK_PYTHON": sys.executable,
        # The executors must use the encoder that was shipped.
        "HF_HUB_CACHE": str(scratch / "no-cache"),
        # Optimising costs a short-lived JVM more than it gains, and a killed one cannot tidy up.
        "JAVA_TOOL_OPTIONS": f"-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.io.tmpdir={scratch}",
    }
    command: list[str | Path] = [home / "bin/spark-submit", "--master=local-cluster[2,1,1024]"]
    command += ["--conf=spark.ui.enabled=false", Path(__file__).with_name("check_essays.py")]
    with (scratch / "log").open("wb") as log:
        return subprocess.Popen(command + arguments, env=environment, stdout=log, stderr=log)


def kill_an_executor(job: subprocess.Popen[bytes], output: Path) -> None:
    """Waits until a partition is written, then kills an executor of the job that is running ged."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while job.poll() is None and time.monotonic() < deadline:
        time.sleep(0.1)
        if not any(output.glob("_temporary/0/task_*")):
            continue
        try:
            for process in psutil.Process(job.pid).children(recursive=True):
                if process.name() == "ged":
                    next(parent for parent in process.parents() if parent.name() == "java").kill()
                    return
        except psutil.NoSuchProcess:
            continue
    raise AssertionError("the job gave no chance to kill an executor")


def assert_close(found: object, expected: object, where: str) -> None:
    if isinstance(found, dict) and isinstance(expected, dict):
        assert found.keys() == expected.keys(), f"{where}: {found.keys()} != {expected.keys()}"
        for key in found:
            assert_close(found[key], expected[key], f"{where}.{key}")
    elif isinstance(found, list) and isinstance(expected, list):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_close(pair[0], pair[1], f"{where}[{index}]")
    elif isinstance(found, float) and isinstance(expected, float):
        assert math.isclose(found, expected, abs_tol=TOLERANCE), f"{where}: {found} != {expected}"
    else:
        assert found == expected, f"{where}: {found!r} != {expected!r}"


def comparable(answers: list[dict[str, Any]]) -> list[dict[str, Any]]:
    kept = [
        {field: answer[field] for field in ("error", "warning", "sentences")}
        | {"id": str(answer["id"])}
        for answer in answers
    ]
    return sorted(kept, key=lambda answer: (answer["id"], answer["error"] or ""))


def test(archive: Path, scratch: Path) -> None:
    essays, output = scratch / "essays.jsonl", scratch / "flags"
    write_essays(essays)
    subprocess.run(["tar", "--extract", "--file", archive, "--directory", scratch], check=True)
    (ged,) = scratch.glob("*/bin/ged")
    encoder = subprocess.check_output([ged, "fetch", MODEL], text=True).strip()
    command: list[str | Path] = [ged, "check", "--input=jsonl", "--format=jsonl", "--threads=1"]
    command += ["--model", MODEL, "--encoder", encoder, *OPTIONS]
    alone = subprocess.run(command, input=essays.read_bytes(), env={}, cwd="/", capture_output=True)
    expected = [
        json.loads(line) for line in re.sub(rb"<stdin>:\d+: ", b"", alone.stdout).splitlines()
    ]
    assert sum(answer["error"] is not None for answer in expected) == len(BAD_LINES), alone.stderr

    arguments: list[str | Path] = [essays, output, "--archive", archive, "--model", MODEL]
    arguments += ["--encoder", encoder, f"--partitions={PARTITIONS}", "--", *OPTIONS]
    with start_job(scratch, arguments) as job:
        try:
            kill_an_executor(job, output)
            assert job.wait(PATIENCE_SECONDS) == 0, "the job failed"
        except BaseException:
            job.terminate()
            print((scratch / "log").read_text(errors="replace")[-20_000:], file=sys.stderr)
            raise
    assert b"ExecutorLostFailure" in (scratch / "log").read_bytes(), "no task was interrupted"

    found = pyarrow.parquet.read_table(output).to_pylist()
    assert_close(comparable(found), comparable(expected), "answers")
    kept = {row["record"] for row in found} - {None}
    assert kept == {line.decode(errors="replace") for line in BAD_LINES}, kept
    flags = sum(len(sentence["flags"]) for row in found for sentence in row["sentences"])
    assert flags > 0, "nothing was flagged"
    print(f"{len(found)} records with {flags} flags equal one process's, with an executor killed")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        test(Path(sys.argv[1]).absolute(), Path(folder))
