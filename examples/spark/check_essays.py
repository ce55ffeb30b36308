"""A Spark job that checks essays in JSON Lines with `ged`, and writes Parquet.

Start it with spark-submit; see docs/spark.md. Arguments after `--` go to `ged check`.
"""

import argparse
import json
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pyspark import SparkFiles, TaskContext
from pyspark.sql import Row, SparkSession
from pyspark.sql import functions as sql

ANSWER = """
    id string, error string, warning string,
    sentences array<struct<
        tokens: array<struct<text: string, start: long, end: long>>,
        word_scores: array<float>,
        gap_scores: array<float>,
        flags: array<struct<
            kind: string, index: long, start: long, end: long, score: float,
            anchor: struct<start: long, end: long>,
            operation: string, type: string, message: string>>>>
"""


@dataclass(frozen=True)
class Checker:
    """Runs `ged check` on an executor, from the archives that Spark has unpacked there."""

    program_archive: str
    model_archive: str
    built_in_model: str | None
    options: list[str]

    def command(self) -> list[str | Path]:
        (program,) = Path(SparkFiles.get(self.program_archive)).glob("*/bin/ged")
        shipped = Path(SparkFiles.get(self.model_archive))
        task = TaskContext.get()
        command: list[str | Path] = [program, "check", "--input=jsonl", "--format=jsonl"]
        command += ["--model", self.built_in_model or shipped / "model"]
        command += ["--encoder", shipped / "encoder", f"--threads={task.cpus() if task else 1}"]
        return command + self.options

    def check(self, partition: Iterable[Row]) -> Iterator[tuple[str, str | None, str]]:
        """Yields each record's file, the record itself if it was bad, and its answer."""
        records = list(partition)
        if not records:
            return
        with tempfile.TemporaryFile() as lines, tempfile.TemporaryFile() as messages:
            # From a file, ged reads ahead in full batches, and neither side can block the other.
            lines.writelines(record.line + b"\n" for record in records)
            lines.seek(0)
            answered = bad = 0
            with subprocess.Popen(
                self.command(),
                stdin=lines,
                stdout=subprocess.PIPE,
                stderr=messages,
                env=os.environ | {"HF_HUB_OFFLINE": "1"},
                encoding="utf-8",
            ) as ged:
                for answer, record in zip(ged.stdout or [], records, strict=False):
                    is_bad = json.loads(answer)["error"] is not None
                    answered, bad = answered + 1, bad + is_bad
                    kept = record.line.decode(errors="replace") if is_bad else None
                    yield record.file, kept, answer
            # Status 1 means a bad record, but also a model that did not load.
            if answered != len(records) or ged.returncode != min(bad, 1):
                messages.seek(0)
                raise RuntimeError(
                    f"ged answered {answered} of {len(records)} records and ended with status "
                    f"{ged.returncode}: {messages.read()[-2000:].decode(errors='replace')}"
                )


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="JSON Lines: a file, folder or pattern that Spark can read")
    parser.add_argument("output", help="a new folder for Parquet files")
    parser.add_argument("options", nargs="*", help="after --, options of `ged check`")
    parser.add_argument("--archive", type=Path, required=True, help="from `cargo xtask dist`")
    parser.add_argument("--model", default="english", help="a built-in model or a model folder")
    parser.add_argument("--encoder", type=Path, required=True, help="from `ged fetch MODEL`")
    parser.add_argument("--partitions", type=int, help="default: as Spark splits the input")
    args = parser.parse_intermixed_args()
    if not args.archive.is_file():
        parser.error(f"{args.archive} is not a file")
    if not args.encoder.is_dir():
        parser.error(f"{args.encoder} is not a folder")
    return args


def ship(spark: SparkSession, args: argparse.Namespace, scratch: Path) -> Checker:
    """Has Spark give the program and the model to each executor, also to those that join later."""
    is_folder = Path(args.model).is_dir()
    model = scratch / "ged-model.tar"
    # A folder of the Hugging Face cache holds links.
    with tarfile.open(model, "w", dereference=True) as tar:
        tar.add(args.encoder, "encoder")
        if is_folder:
            tar.add(args.model, "model")
    for archive in (args.archive, model):
        spark.sparkContext.addArchive(archive.absolute().as_uri())
    return Checker(args.archive.name, model.name, None if is_folder else args.model, args.options)


def main() -> None:
    args = arguments()
    session = SparkSession.builder.appName("ged check")
    with tempfile.TemporaryDirectory() as scratch, session.getOrCreate() as spark:
        # As bytes, so that it is ged that judges a line that is not UTF-8 or not JSON.
        line = sql.col("value").cast("binary").alias("line")
        records = spark.read.text(args.input).select(sql.input_file_name().alias("file"), line)
        if args.partitions:
            records = records.repartition(args.partitions)
        checker = ship(spark, args, Path(scratch))
        answers = spark.createDataFrame(
            records.rdd.mapPartitions(checker.check), "file string, record string, answer string"
        )
        answer = sql.from_json("answer", ANSWER, {"mode": "FAILFAST"})
        answers = answers.withColumn("answer", answer).select("file", "answer.*", "record")
        for message in ("error", "warning"):
            # A line's number in its partition would mislead.
            answers = answers.withColumn(message, sql.regexp_replace(message, r"<stdin>:\d+: ", ""))
        # Spark keeps one attempt of each task, so one that is run again doubles nothing.
        answers.write.parquet(args.output)


if __name__ == "__main__":
    main()
