"""Writes reference.json: the token ids and vectors that sentence-transformers gives for awkward text."""

import base64
import json
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

ENCODERS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "intfloat/e5-small-v2",
]
TEXTS = [
    "", " \t\n", "a", "photo editing", "A tool for mapping who cites whom, and when.", "!!!!!!!!!!!!",
    "libfoo2.0-dev: C++/C# bindings (x86_64) for node.js, $5 <b>&amp;</b> https://example.org/?q=a_b",
    "Ünïcödé Straße, café, cafe\u0301, İSTANBUL, ΟΔΟΣ, ǅ", "機械学習と한국어 텍스트、ﾊﾝｶｸ｡", "Редактор фотографий",
    "محرر الصُّوَر עִבְרִית", "हिन्दी पाठ ภาษาไทยไม่มีช่องว่าง", "😀😀 👩\u200d👩\u200d👧 🇫🇷 ❤\ufe0f",
    "no\u00a0break\u2009thin\u3000wide\u200bzero\u00adsoft\ufeffmark\u2028line", "bell\x07 null\x00 \ufffd \ue000 \x85end\r\n",
    "ﬁne ½ x² ① ＦＵＬＬ ™ … “quoted” — it’s", "[CLS] [MASK] [mask] <s> a <mask> b</s> [UNK]<pad> ▁marked▁",
    "x" * 101 + " " + "y" * 100, "Z" + "\u0301\u0316" * 20 + "algo", "The graph of many words goes on. " * 80,
]


def reference(name: str) -> dict[str, object]:
    model = SentenceTransformer(name, device="cpu")
    vectors = model.encode(TEXTS, batch_size=1, normalize_embeddings=True)
    levels = np.round(127 * vectors / abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    return {
        "ids": [model.tokenizer(text.strip(), truncation=True, max_length=model.max_seq_length)["input_ids"]
                for text in TEXTS],
        "vectors": [base64.b64encode(row.tobytes()).decode() for row in levels],
    }


if __name__ == "__main__":
    contents = {"texts": TEXTS, "encoders": {name: reference(name) for name in ENCODERS}}
    Path(__file__).with_name("reference.json").write_text(json.dumps(contents, separators=(",", ":")) + "\n")
