#!/usr/bin/env python3
"""Make the tiny model, and write what `transformers` computes with it and with SmolLM2.

    pip install torch transformers
    python crates/llama-lm/tests/make_expected.py

The tiny model is random, and has what SmolLM2 lacks of Llama 3: scaled rotary positions, untied
embeddings, a head width of its own, shards, and a template file with a start token. To keep the
files small, a row of logits is stored as every n-th value, from a start that moves with the row.
"""

import json
import math
from pathlib import Path
from typing import Any, TypeAlias

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    LlamaConfig,
    LlamaForCausalLM,
    PreTrainedTokenizerFast,
    get_linear_schedule_with_warmup,
)

HERE = Path(__file__).parent
REVISIONS = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
}
SYSTEM = "You help people who are learning English."
QUESTIONS = [
    "Correct this: Yesterday my neighbour buyed three umbrellas.",
    "Hi",
    "  What do naïve, спасибо and 東京 mean? 🙂\n",
    "Count these: " + ", ".join(f"{n} pears" for n in range(1, 31)),
]
NEW_TOKENS = 16
VALUES_PER_ROW = 12

TEMPLATE = """\
{{- bos_token }}
{% for message in messages %}
    {% if message.role not in ['system', 'user', 'assistant'] %}
        {{- raise_exception('unknown role') }}
    {% endif %}
    {{- '<|role|>' + message['role'].upper() + '\\n\\n' + message['content'] | trim + eos_token }}
{% endfor %}
{% if add_generation_prompt and tools is none %}
    {{- '<|role|>ASSISTANT\\n\\n' -}}
{% endif %}
"""
TAGGED = 'We <GA corr="a">\\0</GA>, <FS corr="\\0">the</FS><GVT corr="?">&lt;</GVT>. &amp;'

# The classes that `transformers` picks when it loads a model are not known before.
Loaded: TypeAlias = Any


def make_tiny(folder: Path) -> None:
    pieces = Tokenizer(models.BPE())
    pieces.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    pieces.decoder = decoders.ByteLevel()
    # Like SmolLM2, it cannot spell some control characters.
    alphabet = [letter for letter in pre_tokenizers.ByteLevel.alphabet() if letter != "\u0104"]
    special = ["<|start|>", "<|role|>", "<|end|>", "<|stop|>"]
    trainer = trainers.BpeTrainer(vocab_size=380, special_tokens=special, initial_alphabet=alphabet)
    pieces.train_from_iterator([SYSTEM, *QUESTIONS[:3], "1 pears,", *[TAGGED] * 3], trainer)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=pieces, bos_token="<|start|>", eos_token="<|end|>", chat_template=TEMPLATE
    )
    tokenizer.save_pretrained(folder)
    compact = json.dumps(json.loads((folder / "tokenizer.json").read_text()), ensure_ascii=False)
    (folder / "tokenizer.json").write_text(compact + "\n", encoding="utf-8")

    torch.manual_seed(0)
    settings: dict[str, Any] = {
        "vocab_size": 384,
        "hidden_size": 36,
        "intermediate_size": 48,
        "num_hidden_layers": 2,
        "num_attention_heads": 6,
        "num_key_value_heads": 2,
        "head_dim": 16,
        "max_position_embeddings": 4096,
        "initializer_range": 0.2,
        "tie_word_embeddings": False,
        "bos_token_id": 0,
        "eos_token_id": [3, 2],
        "rope_parameters": {
            "rope_type": "llama3",
            "rope_theta": 500.0,
            "factor": 8.0,
            "low_freq_factor": 1.0,
            "high_freq_factor": 4.0,
            "original_max_position_embeddings": 96,
        },
    }
    model: Any = LlamaForCausalLM(LlamaConfig(**settings))
    for name, parameter in model.named_parameters():
        if "norm" in name:
            torch.nn.init.uniform_(parameter, 0.5, 1.5)
    model.to(torch.bfloat16).save_pretrained(folder, max_shard_size="40KB")
    (folder / "generation_config.json").unlink()


def answers(model: Loaded, tokenizer: Loaded) -> list[dict[str, Any]]:
    stride = model.config.vocab_size // VALUES_PER_ROW
    chats = []
    for question in QUESTIONS:
        messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
        inputs = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt"
        )
        prompt = inputs["input_ids"][0].tolist()
        with torch.inference_mode():
            logits = model(**inputs).logits[0]
            whole = model.generate(**inputs, max_new_tokens=NEW_TOKENS, do_sample=False)[0].tolist()
        answer = [token for token in whole[len(prompt) :] if token not in tokenizer.all_special_ids]
        rows = [row[index % stride :: stride].tolist() for index, row in enumerate(logits)]
        chats.append(
            {
                "system": SYSTEM,
                "question": question,
                "prompt": prompt,
                "logits": [[round(value, 4) for value in row] for row in rows],
                "answer": answer,
                "text": tokenizer.decode(answer),
            }
        )
    return chats


class LowRank(torch.nn.Module):
    """Adds `up @ down` to a weight. `down` is a formula, which the test can start from too."""

    def __init__(self, outputs: int, inputs: int, rank: int = 4) -> None:
        super().__init__()
        down = torch.arange(rank * inputs).square().float().sin() / math.sqrt(inputs)
        self.down = torch.nn.Parameter(down.view(rank, inputs))
        self.up = torch.nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, weight: torch.Tensor) -> torch.Tensor:
        return weight + self.up @ self.down


def tuning_losses(model: Loaded, texts: list[list[int]], steps: int = 8) -> list[float]:
    """The loss of each step on one padded batch, with plain autograd and PyTorch's AdamW."""
    model.requires_grad_(False)
    for layer in model.model.layers:
        for linear in (layer.self_attn.q_proj, layer.self_attn.k_proj, layer.self_attn.v_proj):
            change = LowRank(linear.out_features, linear.in_features)
            torch.nn.utils.parametrize.register_parametrization(linear, "weight", change)
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(parameters, lr=0.02, weight_decay=0.01)
    schedule = get_linear_schedule_with_warmup(optimiser, 2, steps)
    rows = [torch.tensor(text) for text in texts]
    labels = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-100)
    losses = []
    for _ in range(steps):
        loss = model(input_ids=labels.clamp(min=0), labels=labels).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(round(loss.item(), 5))
    return losses


def write(name: str, value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    (HERE / "expected" / f"{name}.json").write_text(text + "\n", encoding="utf-8")


def main() -> None:
    tiny = HERE / "tiny"
    make_tiny(tiny)
    for name, revision in [(str(tiny), "main"), *REVISIONS.items()]:
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        model = AutoModelForCausalLM.from_pretrained(name, revision=revision, dtype=torch.float32)
        chats = answers(model, tokenizer)
        write(Path(name).name, chats)
        if name == str(tiny):
            # The long text makes the batch take several passes.
            texts = [chat["prompt"] + chat["answer"] for chat in chats]
            texts.append(texts[-1] * 8)
            write("tuning", {"texts": texts, "losses": tuning_losses(model, texts)})


if __name__ == "__main__":
    main()
