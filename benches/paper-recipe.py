#!/usr/bin/env python3
"""Time the detection paper's recipe, written plainly in PyTorch: float32, one head at a time.

    pip install torch transformers
    benches/paper-recipe.py DIR/wi+locness/m2/*.train.*.m2 [--sentences 640] [--steps 30]

The whole recipe takes too long to run, so this times a part and scales it to the paper's sizes:
the encoder on a random sample of sentences, and a few training steps and one tuning pass of each
kind of head. The heads gather their batches from a table of the full size, filled with the
sample's vectors. Parsing, loading, saving and final scoring are left out, though the study's own
times include them. Compare with the study's lines for extraction and for the heads on the encoder.
"""

import argparse
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoTokenizer, BartModel

ENCODER, REVISION = "facebook/bart-base", "aadd2ab0ae0c8268c7c9693540e9904811f36177"
WIDTH, SYNTAX_COLUMNS, BATCH, EPOCHS, SEEDS = 768, 52, 8192, 10, 3
SENTENCE_BATCH = 32

# The paper's Table 1.
ALL_WORDS = 583_579 + 41_766 + 45_121 + 41_407
TRAIN_DECISIONS = {"word": 583_579, "gap": 614_793}
TUNING_DECISIONS = {"word": 41_766, "gap": 43_849}
CONDITIONS = {"linear": 1, "mlp": 4}


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Extractor:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(
            ENCODER, revision=REVISION, add_prefix_space=True
        )
        model = BartModel.from_pretrained(ENCODER, revision=REVISION, dtype=torch.float32)
        self.encoder = model.get_encoder().eval()

    @torch.no_grad()
    def word_vectors(self, sentences: list[list[str]]) -> Tensor:
        vectors = []
        for start in range(0, len(sentences), SENTENCE_BATCH):
            batch = sentences[start : start + SENTENCE_BATCH]
            inputs = self.tokenizer(
                batch, is_split_into_words=True, padding=True, return_tensors="pt"
            )
            states = self.encoder(**inputs).last_hidden_state
            for row, words in enumerate(batch):
                owners = [len(words) if word is None else word for word in inputs.word_ids(row)]
                index = torch.tensor(owners)
                sums = torch.zeros(len(words) + 1, WIDTH).index_add(0, index, states[row])
                means = sums[:-1] / index.bincount()[:-1, None]
                vectors.append(nn.functional.layer_norm(means, [WIDTH]))
        return torch.cat(vectors)


@dataclass
class Decisions:
    """Each decision's rows in the table of words: one for a word, and two for a gap."""

    rows: Tensor
    labels: Tensor
    weights: Tensor

    @staticmethod
    def of(task: str, count: int, table_rows: int) -> "Decisions":
        rows = torch.arange(count)[:, None] + torch.arange(1 if task == "word" else 2)
        return Decisions(rows % table_rows, (torch.rand(count) < 0.1).float(), torch.ones(count))


class Head:
    def __init__(self, kind: str, table: Tensor, sides: int) -> None:
        width = table.shape[1] * sides
        layers = [nn.Linear(width, 128), nn.ReLU(), nn.Dropout(0.2), nn.Linear(128, 1)]
        self.network = nn.Sequential(*layers) if kind == "mlp" else nn.Linear(width, 1)
        self.optimiser = torch.optim.AdamW(self.network.parameters(), lr=1e-3, weight_decay=1e-2)
        self.table = table

    def logits(self, rows: Tensor) -> Tensor:
        return self.network(self.table[rows].flatten(1)).squeeze(1)

    def train(self, decisions: Decisions, steps: int) -> None:
        self.network.train()
        for batch in torch.randint(len(decisions.rows), [steps, BATCH]):
            loss = nn.functional.binary_cross_entropy_with_logits(
                self.logits(decisions.rows[batch]),
                decisions.labels[batch],
                weight=decisions.weights[batch],
            )
            self.optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            self.optimiser.step()

    @torch.no_grad()
    def best_f1(self, decisions: Decisions) -> float:
        self.network.eval()
        scores = torch.cat([self.logits(rows) for rows in decisions.rows.split(BATCH)]).sigmoid()
        flags, gold = scores >= torch.arange(1, 100)[:, None] / 100, decisions.labels.bool()
        return float((2 * (flags & gold).sum(1) / (flags.sum(1) + gold.sum())).max())


def time_extraction(sample: list[list[str]]) -> tuple[dict[str, float], Tensor]:
    """The seconds for all four partitions, by the order of the sentences, and some vectors."""
    extractor = Extractor()
    vectors = extractor.word_vectors(sample[:SENTENCE_BATCH])
    # A whole corpus, sorted, has next to no padding. So each of these batches has one length.
    by_length: dict[int, list[list[str]]] = {}
    for words in sample:
        pieces = extractor.tokenizer(words, is_split_into_words=True)["input_ids"]
        by_length.setdefault(len(pieces), []).append(words)
    lengths = [length for length, alike in sorted(by_length.items()) for _ in alike]
    typical = lengths[SENTENCE_BATCH // 2 :: SENTENCE_BATCH]
    orders = {
        "file order": sample,
        "sorted by length": [
            words
            for length in typical
            for words in random.choices(by_length[length], k=SENTENCE_BATCH)
        ],
    }
    seconds = {}
    for name, sentences in orders.items():
        part, count = timed(partial(extractor.word_vectors, sentences)), sum(map(len, sentences))
        seconds[name] = part * ALL_WORDS / count
        print(f"encoder, {name}: {part:.1f} s for {count} words; {seconds[name]:.0f} s in all")
    return seconds, vectors


def time_heads(vectors: Tensor, steps: int) -> float:
    """The seconds for all 30 heads."""
    rows = nn.functional.pad(vectors, [0, SYNTAX_COLUMNS + 1])
    table = rows[torch.arange(TRAIN_DECISIONS["word"]) % len(rows)]
    total = 0.0
    for task, count in TRAIN_DECISIONS.items():
        train = Decisions.of(task, count, len(table))
        tuning = Decisions.of(task, TUNING_DECISIONS[task], len(table))
        for kind, conditions in CONDITIONS.items():
            head = Head(kind, table, sides=train.rows.shape[1])
            head.train(train, steps=2)
            step = timed(partial(head.train, train, steps)) / steps
            tune = timed(partial(head.best_f1, tuning))
            seconds = (step * count / BATCH + tune) * EPOCHS * SEEDS * conditions
            print(
                f"{task} {kind}: {step:.3f} s a step, {tune:.2f} s to tune; {seconds:.0f} s in all"
            )
            total += seconds
    return total


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="TRAIN.m2")
    parser.add_argument("--sentences", type=int, default=640)
    parser.add_argument("--steps", type=int, default=30)
    arguments = parser.parse_args()

    lines = [line for path in arguments.files for line in path.read_text("utf-8").split("\n")]
    sentences = [line[2:].split(" ") for line in lines if line.startswith("S ")]
    # Whole batches of neighbours, which are padded as they would be in a full run.
    random.seed(13)
    starts = range(0, len(sentences) - SENTENCE_BATCH, SENTENCE_BATCH)
    starts_drawn = random.sample(starts, arguments.sentences // SENTENCE_BATCH)
    sample = [words for at in starts_drawn for words in sentences[at : at + SENTENCE_BATCH]]

    print(f"{torch.get_num_threads()} threads")
    extraction, vectors = time_extraction(sample)
    heads = time_heads(vectors, arguments.steps)
    for name, seconds in extraction.items():
        print(f"{name}: {seconds:.0f} s + {heads:.0f} s for the heads = {seconds + heads:.0f} s")


if __name__ == "__main__":
    main()
