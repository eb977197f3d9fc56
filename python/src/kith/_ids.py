"""kith's ids and labels are text. This gives them their own types back."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


class Spellings:
    """A distinct text for each of the caller's values, such as the tuples that name a grid's nodes."""

    def __init__(self) -> None:
        self.texts: dict[Hashable, str] = {}
        self.values: dict[str, Hashable] = {}

    def add(self, value: Hashable) -> str:
        if (text := self.texts.get(value)) is None:
            text = str(value).strip() or "''"  # kith trims cells, and skips empty ones
            while text in self.values:  # as 1 and "1" would be
                text += "'"
            self.texts[value], self.values[text] = text, value
        return text

    def restore(self, column: pa.ChunkedArray) -> pd.Series:
        values = pd.Series([self.values.get(text, text) for text in column.to_pylist()], dtype=object)
        return values.convert_dtypes() if column.null_count else values.infer_objects()


class Types:
    """What is known of the types of one graph's ids and labels."""

    def __init__(self, text: bool = False) -> None:
        self.ids, self.labels = Spellings(), Spellings()
        self.integers: bool | None = False if text else None  # whether all ids are; None leaves it to their look

    def spell_id(self, node: Any) -> Any:
        return self.ids.texts.get(node, node) if isinstance(node, Hashable) else node

    def frame(self, table: pa.Table) -> pd.DataFrame:
        """Gives a result with the caller's types. While integers is None, it must have every node."""
        restored = {}
        for name in {"node", "source", "target"}.intersection(table.column_names):
            if self.ids.values:
                restored[name] = self.ids.restore(table[name])
            elif self.integers is not False and (numbers := as_integers(table[name])) is not None:
                table = table.set_column(table.column_names.index(name), name, numbers)
        if self.labels.values and "community" in table.column_names and is_text(table["community"].type):
            restored["community"] = self.labels.restore(table["community"])
        for place, field in enumerate(table.schema):
            if field.type == pa.int64() and table[place].null_count:  # int32 marks those that pandas would make floats
                table = table.set_column(place, field.name, table[place].cast(pa.int32()))
        frame = table.to_pandas(use_threads=False, types_mapper={pa.int32(): pd.Int64Dtype()}.get)
        for name, column in restored.items():
            frame[name] = column
        return frame


def is_text(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return is_text(kind.value_type)
    return str(kind) in ("string", "large_string", "string_view")


def as_integers(texts: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """Gives the integers that texts spell, unless one would be spelt otherwise, as 007 would."""
    texts = texts.cast(pa.string())
    for kind in (pa.int64(), pa.uint64()):
        try:
            numbers = texts.cast(kind)
        except pa.ArrowInvalid:
            continue
        return numbers if pc.all(pc.equal(numbers.cast(pa.string()), texts), min_count=0).as_py() else None
    return None
