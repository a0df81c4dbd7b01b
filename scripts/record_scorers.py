#!/usr/bin/env python3
"""Record what transformers computes with the tagger, the answerer and DistilBERT.

Needs torch and transformers. It rewrites three files in models/testdata. All the text is
fictional and model-written.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

import torch
from transformers import AutoModel, AutoModelForQuestionAnswering, AutoTokenizer, pipeline

TESTDATA = Path(__file__).resolve().parent.parent / "models" / "testdata"
TAGGER = "dslim/bert-base-NER"
ANSWERER = "distilbert/distilbert-base-cased-distilled-squad"
ENCODER = "distilbert/distilbert-base-uncased"
LIBRARIES = ("torch", "transformers", "tokenizers")

CONTEXT_PIECES = 128
# One in this many of a long text's rows is kept, and of a state's dimensions.
ROW_STRIDE, DIMENSION_STRIDE = 16, 96
SHORT_TEXT = 40

LONG = (
    "Councillors in Eastvale voted 9-4 on Wednesday night to close the Tannery Road bridge for "
    "eighteen months, after engineers from Harlow & Finch found deep cracks in two of its five "
    "piers; the bridge, built in 1931, carries about 14,000 vehicles a day and is the only "
    "crossing of the River Orm for eleven miles, so Mayor Ines Okonkwo told a crowded meeting "
    "that the town had no choice, although traders on the west bank fear that the closure will "
    "ruin them, and although the council has promised a free passenger boat every twenty minutes, "
    "a cut in business rates until the work is done, and an ambulance on each side of the river; "
    "Tomas Reyl, who has run a hardware shop there for 26 years, said that half of his customers "
    "cross the bridge to reach him, and that he has written to the Ministry of Transport in Ottawa."
)

SENTENCES = (
    "Ida Voss told the Tarn Council that the ferry to Skerry Island will run on Monday.",
    "Zoë Marchetti met José Ñúñez in São Paulo, and Rene\u0301e Dubois flew to İstanbul.",
    "👍🏽 Anna loves Paris❤️ and 北京 🇳🇴, says Oxfam 😀.",
    "Jean-Luc O'Neill, a London-based Norwegian, left Rolls-Royce for Stratford-upon-Avon.",
    # The pipeline joins a word with a soft hyphen to the word before, so no name has one here.
    "  Dr. Wojciechowski\tof the U.S. Navy\u00a0has vis\u00adited\u200b\nPeru Chile Bolivia ",
    "nothing here is a name , not even ida voss .",
    LONG,
)

QUESTIONS = (
    ("[MASK] said that the ferry will run.", "Mayor Ida Voss said on Monday that it will run."),
    ("Who found the coins?", "👍🏽 The coins were found by Zoë Marchetti-Ñúñez in her café ❤️."),
    ("Jean-Luc left [MASK] for a rival.", "Jean-Luc O'Neill has left Rolls-Royce for a rival."),
    ("Where did Rene\u0301e fly?", "  Rene\u0301e\tflew to\u00a0São  Paulo, not to 北京."),
    ("[MASK] won the prize.", "Whisk three eggs with a pinch of salt."),
    ("[MASK] told a meeting that the town had no choice.", LONG),
    ("Who has run a hardware shop for 26 years?", LONG),
)


@dataclass
class Row:
    """Values for the token at an index."""

    index: int
    values: list[float]


@dataclass
class Name:
    """Offsets, here and below, count the bytes of UTF-8."""

    label: str
    start: int
    end: int


@dataclass
class TaggerCase:
    """Pieces and logits leave out [CLS] and [SEP]."""

    text: str
    ids: list[int]
    offsets: list[list[int]]
    logits: list[Row]
    names: list[Name]


@dataclass
class AnswererCase:
    """The logits are those of [CLS], and then of the context's pieces."""

    question: str
    context: str
    ids: list[int]
    starts: list[float]
    ends: list[float]
    answer: str


@dataclass
class EncoderCase:
    text: str
    ids: list[int]
    states: list[Row]


def write(model: str, cases: Sequence[TaggerCase | AnswererCase | EncoderCase]) -> None:
    """Write a case a line, so that a diff shows which one changed."""
    path = TESTDATA / f"{model.split('/')[1]}.json"
    versions = json.dumps({library: version(library) for library in LIBRARIES})
    lines = ",\n".join(json.dumps(asdict(case)) for case in cases)
    path.write_text(f'{{"versions": {versions}, "cases": [\n{lines}\n]}}\n', encoding="utf-8")
    print(f"wrote {len(cases)} cases to {path}")


def rounded(values: torch.Tensor) -> list[float]:
    return [round(value, 4) for value in values.tolist()]


def some_rows(matrix: torch.Tensor) -> list[Row]:
    stride = 1 if len(matrix) <= SHORT_TEXT else ROW_STRIDE
    return [Row(i, rounded(matrix[i])) for i in range(0, len(matrix), stride)]


def in_bytes(text: str, *offsets: int) -> list[int]:
    return [len(text[:offset].encode()) for offset in offsets]


def record_tagger() -> None:
    tagger = pipeline("token-classification", TAGGER, aggregation_strategy="first", device="cpu")
    tokenizer = AutoTokenizer.from_pretrained(TAGGER)
    cases = []
    for text in SENTENCES:
        encoded = tokenizer(text, return_offsets_mapping=True)
        logits = tagger.model(torch.tensor([encoded.input_ids])).logits[0, 1:-1]
        offsets = [in_bytes(text, *span) for span in encoded.offset_mapping[1:-1]]
        names = [
            Name(name["entity_group"], *in_bytes(text, name["start"], name["end"]))
            for name in tagger(text)
        ]
        cases.append(TaggerCase(text, encoded.input_ids[1:-1], offsets, some_rows(logits), names))
    write(TAGGER, cases)


def record_answerer() -> None:
    tokenizer = AutoTokenizer.from_pretrained(ANSWERER)
    model = AutoModelForQuestionAnswering.from_pretrained(ANSWERER, dtype=torch.float32)
    cases = []
    for question, context in QUESTIONS:
        encoded = tokenizer(
            question,
            context,
            truncation="only_second",
            max_length=len(tokenizer.encode(question)) + CONTEXT_PIECES + 1,
            return_offsets_mapping=True,
        )
        output = model(torch.tensor([encoded.input_ids]))
        choices = [0] + [i for i, part in enumerate(encoded.sequence_ids()) if part == 1]
        starts, ends = output.start_logits[0, choices], output.end_logits[0, choices]
        first, last = choices[starts.argmax()], choices[ends.argmax()]
        answer = ""
        if 0 < first <= last:
            answer = context[encoded.offset_mapping[first][0] : encoded.offset_mapping[last][1]]
        ids = encoded.input_ids
        cases.append(AnswererCase(question, context, ids, rounded(starts), rounded(ends), answer))
    write(ANSWERER, cases)


def record_encoder() -> None:
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    model = AutoModel.from_pretrained(ENCODER, dtype=torch.float32)
    cases = []
    for text in (*SENTENCES[:4], " ".join([LONG] * 4)):
        ids = tokenizer.encode(text, truncation=True)
        states = model(torch.tensor([ids])).last_hidden_state[0, :, ::DIMENSION_STRIDE]
        cases.append(EncoderCase(text, ids, some_rows(states)))
    write(ENCODER, cases)


def main() -> None:
    torch.set_num_threads(1)
    with torch.no_grad():
        record_tagger()
        record_answerer()
        record_encoder()


if __name__ == "__main__":
    main()
