"""Encode a JSON list of texts with all-MiniLM-L6-v2, save the vectors, and print the seconds that it took once loaded.

Each peer gets its best case: batches of texts of like length, so that there is little padding.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Encode = Callable[[list[str]], Any]
THREADS = len(os.sched_getaffinity(0))


def transformers() -> Encode:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    return lambda texts: model.encode(texts, batch_size=64 if len(texts[0]) < 200 else 8)


def onnx(file: str) -> Encode:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", f"onnx/{file}"), options)
    tokeniser = Tokenizer.from_file(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json"))
    tokeniser.no_padding()
    tokeniser.enable_truncation(256)

    def encode(texts: list[str]) -> Any:
        ids = [encoding.ids for encoding in tokeniser.encode_batch_fast(texts)]
        lengths, vectors = np.array([len(row) for row in ids]), np.zeros((len(texts), 384), np.float32)
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, -(-len(rows) * length // 512)):
                tokens = np.array([ids[row] for row in batch])
                inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": 0 * tokens}
                vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
        return vectors

    return encode


def main() -> None:
    peer, source, target = sys.argv[1:]
    texts = json.loads(Path(source).read_text())
    encode = transformers() if peer == "sentence-transformers" else onnx(peer)
    encode(texts[:8])
    started, used = time.perf_counter(), time.process_time()
    vectors = encode(texts)
    print(json.dumps({"seconds": time.perf_counter() - started, "cpu_seconds": time.process_time() - used}))
    np.save(target, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


if __name__ == "__main__":
    main()
