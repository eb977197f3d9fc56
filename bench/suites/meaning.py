"""Encoding text, beside sentence-transformers and ONNX Runtime."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from safetensors import safe_open

from harness import Bench, table

PEERS = {"sentence-transformers": "sentence-transformers", "ONNX Runtime": "model.onnx",
         "ONNX Runtime, int8": "model_quantized.onnx"}


def encode(bench: Bench, texts: list[str]) -> tuple[float, Any]:
    """kith's time for the texts, and their vectors."""
    links, nodes, model = bench.work / "chain.csv", bench.work / "texts.csv", bench.work / "texts.kith"
    pd.DataFrame({"source": range(len(texts) - 1), "target": range(1, len(texts))}).to_csv(links, index=False)
    pd.DataFrame({"id": range(len(texts)), "text": texts}).to_csv(nodes, index=False)
    run = bench.kith("fit", links, "--nodes", nodes, "--meaning", "-o", model)
    levels = safe_open(model, "np").get_tensor("meaning.nodes").view(np.int8).reshape(len(texts), -1)[:, :-4]
    return run["encode_seconds"], levels / np.linalg.norm(levels.astype(np.float32), axis=1, keepdims=True)


def speed(bench: Bench, name: str, column: "pd.Series[str]", every: int) -> Iterator[list[object]]:
    texts = column.dropna().drop_duplicates().tolist()[::every]
    source, target = bench.work / "texts.json", bench.work / "vectors.npy"
    source.write_text(json.dumps(texts))
    results = {"kith": encode(bench, texts)}
    for label, peer in PEERS.items():
        results[label] = bench.peer("encode_text", peer, source, target)["seconds"], np.load(target)
    for label, (seconds, vectors) in results.items():
        cosines = (vectors * results["sentence-transformers"][1]).sum(axis=1)
        yield [name, len(texts), label, seconds, seconds / results["kith"][0],
               f"{cosines.mean():.4f}", f"{cosines.min():.4f}"]


def run(bench: Bench) -> None:
    descriptions = pd.read_csv(next((bench.data / "debian").glob("nodes.*")))["description"]
    abstracts = pd.read_csv(bench.data / "vis" / "papers.csv.gz")["Abstract"]
    table("Encoding with all-MiniLM-L6-v2, from text to vectors once the model is loaded (every tenth distinct text; "
          "cosines are with sentence-transformers)",
          ["texts", "count", "encoder", "seconds", "against kith", "mean cosine", "least cosine"],
          [*speed(bench, "debian's descriptions", descriptions, 10), *speed(bench, "vis' abstracts", abstracts, 10)])
