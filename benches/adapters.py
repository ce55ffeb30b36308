#!/usr/bin/env python3
"""Time `ged train detector` beside `peft` in bfloat16 with sorted batches, in pieces a second.

    cargo xtask build
    pip install torch transformers peft
    benches/adapters.py FILE.m2 [--sentences 7000]

Both train adapters of rank 32 on every linear layer of BART's encoder, with AdamW, in steps of
about 1,024 pieces. peft gets one head and no dropout, and only its steps are timed, on a sample of
them. ged's time is the whole command's: loading, three heads, calibrating and saving.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from timing import GED, read_sentences, run
from transformers import AutoTokenizer, BartModel

MODEL, STEP_PIECES, DEV_SENTENCES, WARM_UP_STEPS = "facebook/bart-base", 1024, 100, 3


def sorted_batches(sentences: list[list[int]]) -> list[list[list[int]]]:
    batches: list[list[list[int]]] = [[]]
    for ids in sorted(sentences, key=len):
        if (len(batches[-1]) + 1) * len(ids) > STEP_PIECES:
            batches.append([])
        batches[-1].append(ids)
    random.Random(0).shuffle(batches)
    return batches


def peft_pieces_per_second(batches: list[list[list[int]]]) -> float:
    encoder = BartModel.from_pretrained(MODEL, dtype=torch.bfloat16).get_encoder()
    layers = ["q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2"]
    config = LoraConfig(r=32, lora_alpha=32, target_modules=layers)
    model = get_peft_model(encoder, config, autocast_adapter_dtype=False).eval()
    head = torch.nn.Sequential(torch.nn.Linear(768, 256), torch.nn.ReLU(), torch.nn.Linear(256, 1))
    trained = [p for p in [*model.parameters(), *head.bfloat16().parameters()] if p.requires_grad]
    optimiser = torch.optim.AdamW(trained, lr=1e-3, fused=True)
    seconds = []
    for batch in batches:
        start = time.perf_counter()
        rows = [torch.tensor(ids) for ids in batch]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=1)
        logits = head(model(input_ids=ids, attention_mask=ids != 1)[0])[ids != 1].float()
        torch.nn.functional.binary_cross_entropy_with_logits(logits, logits.detach() * 0).backward()
        optimiser.step()
        optimiser.zero_grad()
        seconds.append(time.perf_counter() - start)
    pieces = sum(len(ids) for batch in batches[WARM_UP_STEPS:] for ids in batch)
    return pieces / sum(seconds[WARM_UP_STEPS:])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--sentences", type=int, default=7000)
    parser.add_argument("--peer-steps", type=int, default=50)
    parser.add_argument("--ged", type=Path, default=GED)
    args = parser.parse_args()
    # A repeated sentence would be dropped from one part, and ged would have less to do.
    blocks = args.file.read_text(encoding="utf-8").strip().split("\n\n")
    blocks = list({block.split("\n")[0].lower(): block for block in blocks}.values())

    with tempfile.TemporaryDirectory() as folder:
        train, dev = Path(folder, "train.m2"), Path(folder, "dev.m2")
        train.write_text("\n\n".join(blocks[DEV_SENTENCES:][: args.sentences]), encoding="utf-8")
        dev.write_text("\n\n".join(blocks[:DEV_SENTENCES]), encoding="utf-8")
        words = [sentence.split() for sentence in read_sentences(train)]
        command = [args.ged, "train", "detector", train, "--dev", dev, "--epochs=1"]
        timing = run([*command, "--out", Path(folder, "model")])

    tokenizer = AutoTokenizer.from_pretrained(MODEL, add_prefix_space=True)
    sentences = tokenizer(words, is_split_into_words=True)["input_ids"]
    ours = sum(map(len, sentences)) / timing.seconds
    theirs = peft_pieces_per_second(sorted_batches(sentences)[: WARM_UP_STEPS + args.peer_steps])
    print(f"peft {theirs:6.0f} pieces/s")
    print(f"ged  {ours:6.0f} pieces/s {ours / theirs:.2f}x, peak {timing.peak_bytes / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
