#!/usr/bin/env python3
"""Record what the Python originals compute, so that the Go tests need no Python.

Needs torch, transformers and bert-score. Run it with no arguments to rewrite every
file, or name some of: tokenizers, t5, gpt2, bart, bertscore. All the text is fictional
and model-written.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

import bert_score
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

MODELS = Path(__file__).resolve().parent.parent / "models"
T5, GPT2, BERT = "google-t5/t5-small", "distilbert/distilgpt2", "google-bert/bert-base-uncased"
BART = "facebook/bart-large-cnn"
LIBRARIES = ("torch", "transformers", "tokenizers", "bert-score")

MAX_NEW_TOKENS = 40
TOP_IDS, SPREAD_IDS = 10, 30
BERT_LAYER = 9

ARTICLES = (
    "The ferry between Port Halloran and Skerry Island will run again on Monday after crews "
    "accepted a new pay offer. The six-day strike had left shops on the island short of bread "
    "and fuel, and kept forty pupils away from school.",
    "A café owner in Brindlemouth has found 212 silver coins under her kitchen floor. Zoë "
    "Marchetti, 47, was replacing a broken pipe on Tuesday when a plumber's spade struck a clay "
    "jar. “I thought we'd hit the gas main,” she said. The county museum dates the coins to the "
    "1640s and values them at about £85,000. A coroner will decide in March whether they count "
    "as treasure. If they do, Ms. Marchetti will share a reward with the plumber, who says he "
    "hasn't yet sent his bill. The café reopens next week.",
    "Councillors in Eastvale voted 9-4 on Wednesday night to close the Tannery Road bridge for "
    "eighteen months, after engineers found deep cracks in two of its five piers. The bridge, "
    "built in 1931, carries about 14,000 vehicles a day and is the only crossing of the River "
    "Orm for eleven miles. Repairs are expected to cost $23.5 million, of which the state will "
    'pay two thirds. Mayor Ines Okonkwo said that the town had no choice. "Nobody wants this, '
    "but I won't wait for a bus to fall into the river,\" she told a crowded meeting. Traders on "
    "the west bank fear that the closure will ruin them. Tomas Reyl, who has run a hardware shop "
    "there for 26 years, said that half of his customers cross the bridge to reach him. The "
    "council has promised a free passenger boat every twenty minutes, and a cut in business "
    "rates until the work is done. An ambulance will be stationed on each side of the river. "
    "Work begins on June 3, and a footpath may reopen before Christmas if the weather holds.",
)

AWKWARD = (
    "",
    " ",
    "İstanbul'da 北京 café 👍🏽",
    "  two  spaces,\ttabs\t\tand\r\nline\n\nbreaks \n ",
    "it's I'd they'll we've you're I'm DON'T 'tis ''quoted'' `` so `` ' s",
    "lower-cased , tokenised text -lrb- like this -rrb- is n't rare .",
    "3.14159 1,000,000 ½ x² ⅷ ٣٤ 10km 5°C €5 £6 ¥7 ₹8 50% #1",
    "{braces} [brackets] <tags> back\\slash a^b ~ | _under_ @you &amp;",
    "“curly” ‘quotes’ — dashes – and… ellipses",
    "</s> <pad> <unk> <extra_id_0> <|endoftext|> [CLS] [SEP] [UNK] end</s>",
    "▁marked wo▁rd ▁▁ Ġspace ##suffix",
    "cafe\u0301 A\u030a n\u0303 e\u0323\u0302 \u0301 Ａ\u0301 ﬁnal ＷＩＤＥ ｶﾞ ™ ㎏",
    "no\u00a0break\u2009thin\u3000wide\u2028line\u0085next\u200bzero\u00adsoft\ufeffmark",
    "nul\x00bell\x07escape\x1b[31mdelete\x7f \ufffd \ue000 form\x0cfeed\x0btab\x1cfile",
    "ΟΔΟΣ Straße ǅ Łódź Ærø Привет, мир",
    "नमस्ते दुनिया مرحبا بالعالم שלום สวัสดี 한국어 こんにちは、世界。",
    "👨‍👩‍👧‍👦 🇳🇴🇧🇷 ❤️ 1️⃣ 𝐁𝐨𝐥𝐝 𠀀",
    "https://example.org/a_b?c=1&d=%20#e name@example.org",
    "a" * 100 + " " + "b" * 101 + " " + "!" * 33 + " " + "0" * 19,
)

PAIRS = (
    ("The ferry will run again on Monday.", "The ferry will run again on Monday."),
    (
        "Crews accepted a pay offer, ending a six-day ferry strike.",
        "The ferry strike is over after six days because workers agreed to higher wages.",
    ),
    ("Whisk three eggs with a pinch of salt.", "The council voted to close the bridge."),
    ("İstanbul'da 北京 café 👍🏽", "A café in İstanbul serves noodles from 北京."),
    ("Zoë Marchetti found coins worth £85,000.", "zoe marchetti found 212 silver coins ."),
    ("the bridge the bridge the bridge the bridge", "The bridge will close for eighteen months."),
    ("Coins", "A café owner has found a jar of silver coins under her floor."),
    (ARTICLES[2], "Eastvale will close a cracked bridge for 18 months.\nTraders fear ruin."),
)


@dataclass
class TokenCase:
    text: str
    ids: list[int]


@dataclass
class Logits:
    """Some of the raw logits that predict the output token at `step`."""

    step: int
    ids: list[int]
    values: list[float]


@dataclass
class GreedyCase:
    text: str
    source: list[int]
    greedy: list[int]
    logits: list[Logits]


@dataclass
class ScoreCase:
    candidate: str
    reference: str
    precision: float
    recall: float
    f1: float
    rescaled: float


def write(path: Path, cases: Sequence[TokenCase | GreedyCase | ScoreCase]) -> None:
    """Write a case a line, so that a diff shows which one changed."""
    versions = json.dumps({library: version(library) for library in LIBRARIES})
    lines = ",\n".join(json.dumps(asdict(case)) for case in cases)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'{{"versions": {versions}, "cases": [\n{lines}\n]}}\n', encoding="utf-8")
    print(f"wrote {len(cases)} cases to {path}")


def text_only_tokenizer(name: str, *, cased: bool = False) -> Tokenizer:
    """Load a tokenizer for which no text spells a special token.

    split_special_tokens=True is not enough for T5, whose Unigram model still finds "</s>"
    in its own vocabulary. A leading space puts a token out of reach, as no word has one.
    """
    config = json.loads(Path(hf_hub_download(name, "tokenizer.json")).read_bytes())
    if name == T5:
        for token in config["added_tokens"]:
            config["model"]["vocab"][token["id"]][0] = " " + token["content"]
    config["added_tokens"] = []
    if cased:
        config["normalizer"]["lowercase"] = False
    tokenizer: Tokenizer = Tokenizer.from_str(json.dumps(config))
    return tokenizer


def record_tokenizers() -> None:
    for file, tokenizer in {
        "t5-small": text_only_tokenizer(T5),
        "distilgpt2": text_only_tokenizer(GPT2),
        "bert-base-uncased": text_only_tokenizer(BERT),
        "bert-keeping-case": text_only_tokenizer(BERT, cased=True),
    }.items():
        cases = [
            TokenCase(text, tokenizer.encode(text, add_special_tokens=False).ids)
            for text in ARTICLES + AWKWARD
        ]
        write(MODELS / "tokenizer" / "testdata" / f"{file}.json", cases)


def sample_logits(step: int, logits: torch.Tensor) -> Logits:
    spread = [i * (len(logits) - 1) // (SPREAD_IDS - 1) for i in range(SPREAD_IDS)]
    ids = logits.topk(TOP_IDS).indices.tolist() + [i for i in spread if logits[i].isfinite()]
    return Logits(step, ids, [round(value, 6) for value in logits[ids].tolist()])


def decode_greedily(
    text: str,
    source: list[int],
    end: int,
    next_logits: Callable[[list[int], list[int]], torch.Tensor],
) -> GreedyCase:
    """Decode with no cache and none of the settings that generate() takes from a model."""
    output: list[int] = []
    steps: list[torch.Tensor] = []
    while len(output) < MAX_NEW_TOKENS and end not in output:
        steps.append(next_logits(source, output).clone())
        output.append(int(steps[-1].argmax()))
    kept = sorted(step for step in {0, 1, 7, len(steps) - 1} if step < len(steps))
    return GreedyCase(text, source, output, [sample_logits(step, steps[step]) for step in kept])


def record_t5() -> None:
    tokenizer = AutoTokenizer.from_pretrained(T5)
    model = AutoModelForSeq2SeqLM.from_pretrained(T5, dtype=torch.float32)

    def next_logits(source: list[int], output: list[int]) -> torch.Tensor:
        target = torch.tensor([[model.config.decoder_start_token_id, *output]])
        logits: torch.Tensor = model(torch.tensor([source]), decoder_input_ids=target).logits
        return logits[0, -1]

    end = model.config.eos_token_id
    cases = [
        decode_greedily(text, tokenizer.encode("summarize: " + text), end, next_logits)
        for text in ARTICLES
    ]
    write(MODELS / "testdata" / "t5-small.json", cases)


def record_gpt2() -> None:
    tokenizer = AutoTokenizer.from_pretrained(GPT2)
    model = AutoModelForCausalLM.from_pretrained(GPT2, dtype=torch.float32)

    def next_logits(source: list[int], output: list[int]) -> torch.Tensor:
        logits: torch.Tensor = model(torch.tensor([source + output]), logits_to_keep=1).logits
        return logits[0, -1]

    end = model.config.eos_token_id
    cases = [
        decode_greedily(text, tokenizer.encode(text + " TL;DR:"), end, next_logits)
        for text in ARTICLES
    ]
    write(MODELS / "testdata" / "distilgpt2.json", cases)


def record_bart() -> None:
    tokenizer = AutoTokenizer.from_pretrained(BART)
    model = AutoModelForSeq2SeqLM.from_pretrained(BART, dtype=torch.float32)
    start = [model.config.decoder_start_token_id, model.config.bos_token_id]

    def record(text: str) -> GreedyCase:
        source = tokenizer.encode(text)
        read = model.get_encoder()(torch.tensor([source]))

        def next_logits(_: list[int], output: list[int]) -> torch.Tensor:
            target = torch.tensor([start + output])
            logits: torch.Tensor = model(encoder_outputs=read, decoder_input_ids=target).logits
            # reins never writes a second <s>, on which greedy decoding can get stuck.
            logits[0, -1, model.config.bos_token_id] = -torch.inf
            return logits[0, -1]

        return decode_greedily(text, source, model.config.eos_token_id, next_logits)

    # The first article is so short that the test would pack a copy of the encoder for it.
    write(MODELS / "testdata" / "bart-large-cnn.json", [record(text) for text in ARTICLES[1:]])


def record_bertscore() -> None:
    # bert-score files its baselines under the model's name without its owner.
    baseline = Path(bert_score.__file__).parent / "rescale_baseline/en/bert-base-uncased.tsv"

    def scorer(*, rescale: bool) -> Callable[[str, str], list[float]]:
        inner = bert_score.BERTScorer(
            model_type=BERT,
            num_layers=BERT_LAYER,
            idf=False,
            device="cpu",
            lang="en",
            rescale_with_baseline=rescale,
            baseline_path=str(baseline),
        )
        # One pair at a time: in a batch, padding offers a similarity of 0 to match.
        return lambda a, b: [round(float(score), 6) for score in inner.score([a], [b])]

    raw, rescaled = scorer(rescale=False), scorer(rescale=True)
    cases = []
    for pair in PAIRS:
        precision, recall, f1 = raw(*pair)
        cases.append(ScoreCase(*pair, precision, recall, f1, rescaled(*pair)[-1]))
    write(MODELS / "testdata" / "bertscore.json", cases)


RECORDERS = {
    "tokenizers": record_tokenizers,
    "t5": record_t5,
    "gpt2": record_gpt2,
    "bart": record_bart,
    "bertscore": record_bertscore,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="what to record (default: everything)")
    parts = parser.parse_args().parts or list(RECORDERS)
    if unknown := sorted(set(parts) - set(RECORDERS)):
        parser.error(f"cannot record {', '.join(unknown)}: choose from {', '.join(RECORDERS)}")
    torch.set_num_threads(1)
    with torch.no_grad():
        for part in parts:
            RECORDERS[part]()


if __name__ == "__main__":
    main()
