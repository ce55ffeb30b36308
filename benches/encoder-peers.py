#!/usr/bin/env python3
"""Time the ways that a Python user would run the BART encoder, in sentences a second.

    pip install torch transformers onnx onnxruntime openvino
    encoder-peers.py SENTENCES.txt [--peers NAME ...] [--rounds 3]

SENTENCES.txt has one tokenised sentence a line. Tokenising and encoding are timed; loading is not.
Each line of output is a JSON object: the peer, its best round with the times of its calls, and how
close its states are to float32's.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer, BartModel

MODEL = "facebook/bart-base"
CACHE = Path.home() / ".cache" / "encoder-peers"

Encode = Callable[[np.ndarray, np.ndarray], np.ndarray]


class LastState(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = BartModel.from_pretrained(MODEL).get_encoder()

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state


def transformers_peer(dtype: torch.dtype) -> Encode:
    model = LastState().eval().to(dtype)

    @torch.inference_mode()
    def encode(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return model(torch.from_numpy(ids), torch.from_numpy(mask)).float().numpy()

    return encode


def onnx_file(int8: bool) -> str:
    plain, quantized = CACHE / "encoder.onnx", CACHE / "encoder-int8.onnx"
    if not plain.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        ids = torch.tensor([[0, 100, 200, 2], [0, 100, 2, 1]])
        names = ["input_ids", "attention_mask"]
        axes = {name: {0: "batch", 1: "length"} for name in [*names, "states"]}
        torch.onnx.export(
            LastState().eval(),
            (ids, (ids != 1).long()),
            plain,
            dynamo=False,
            input_names=names,
            output_names=["states"],
            dynamic_axes=axes,
        )
    if int8 and not quantized.exists():
        from onnxruntime.quantization import quantize_dynamic

        quantize_dynamic(plain, quantized, per_channel=True, op_types_to_quantize=["MatMul"])
    return str(quantized if int8 else plain)


def onnxruntime_peer(int8: bool) -> Encode:
    import onnxruntime

    session = onnxruntime.InferenceSession(onnx_file(int8))
    return lambda ids, mask: session.run(None, {"input_ids": ids, "attention_mask": mask})[0]


def openvino_peer() -> Encode:
    import openvino

    model = openvino.Core().compile_model(onnx_file(int8=False), "CPU")
    return lambda ids, mask: model([ids, mask])[0]


# name: (how to load it, whether its batches are sorted by length)
PEERS: dict[str, tuple[Callable[[], Encode], bool]] = {
    "transformers-default": (lambda: transformers_peer(torch.float32), False),
    "transformers-sorted": (lambda: transformers_peer(torch.float32), True),
    "transformers-bf16": (lambda: transformers_peer(torch.bfloat16), True),
    "onnxruntime": (lambda: onnxruntime_peer(int8=False), True),
    "onnxruntime-int8": (lambda: onnxruntime_peer(int8=True), True),
    "openvino": (openvino_peer, True),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--batch", type=int, default=32)
    args = parser.parse_args()

    sentences = [line.split() for line in args.sentences.read_text().splitlines() if line.strip()]
    tokenizer = AutoTokenizer.from_pretrained(MODEL, add_prefix_space=True)

    def run(encode: Encode, batch: list[list[str]]) -> np.ndarray:
        inputs = tokenizer(batch, is_split_into_words=True, padding=True, return_tensors="np")
        mask = inputs["attention_mask"]
        return encode(inputs["input_ids"], mask)[mask == 1]

    def round_of(encode: Encode, ordered: list[list[str]]) -> list[float]:
        seconds = []
        for first in range(0, len(ordered), args.batch):
            start = time.perf_counter()
            run(encode, ordered[first : first + args.batch])
            seconds.append(time.perf_counter() - start)
        return seconds

    def pieces(sentence: list[str]) -> int:
        return len(tokenizer(sentence, is_split_into_words=True)["input_ids"])

    sample = sentences[: args.batch]
    reference = run(transformers_peer(torch.float32), sample)
    by_length = sorted(sentences, key=pieces)
    for name in args.peers:
        load, sort = PEERS[name]
        encode, ordered = load(), by_length if sort else sentences
        states = run(encode, sample)
        cosine = (
            (states * reference).sum(1)
            / np.linalg.norm(states, axis=1)
            / np.linalg.norm(reference, axis=1)
        )
        seconds = min((round_of(encode, ordered) for _ in range(args.rounds)), key=sum)
        print(
            json.dumps(
                {
                    "peer": name,
                    "sentences_per_second": round(len(sentences) / sum(seconds), 1),
                    "median_ms": round(1e3 * float(np.median(seconds)), 2),
                    "p99_ms": round(1e3 * sorted(seconds)[len(seconds) * 99 // 100], 2),
                    "mean_cosine": round(float(cosine.mean()), 5),
                }
            ),
            flush=True,
        )


if __name__ == "__main__":
    main()
