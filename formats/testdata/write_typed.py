"""Writes Parquet, xlsx and npz files whose types matter, as their own libraries do."""

import datetime as dt
import uuid
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl.utils.datetime import CALENDAR_MAC_1904

IDS = ["a", "b", "c"]


def local(time: str) -> dt.datetime:
    return dt.datetime.fromisoformat(time)


def folder(name: str, links: str = "a,b\nb,c\n") -> Path:
    path = Path(name)
    path.mkdir()
    (path / "edges.csv").write_text("source,target\n" + links)
    return path


pq.write_table(
    pa.table(
        {
            "id": IDS,
            "half": pa.array(np.array([0.5, -2, np.nan], np.float16)),
            "price": pa.array([Decimal(7), Decimal("-0.05"), Decimal("1200.5")], pa.decimal128(38, 10)),
            "born": pa.array([local("2020-01-02 03:04:05"), local("1900-01-01"), None], pa.timestamp("ns")),
            "at": pa.array([dt.time(0, 30), dt.time(23, 59, 1), None], pa.time32("ms")),
            "key": pa.array([uuid.UUID(int=i).bytes for i in (1, 2, 255)], pa.uuid()),
            "home": [{"town": "Oslo"}, {"town": "Lima"}, None],
            "cites": [[10, 11], [12, 13], []],
        }
    ),
    folder("logical") / "nodes.parquet",
    use_deprecated_int96_timestamps=True,
)

vectors = [[0.5, 1.0], None, [2.0, -3.0]]
pd.DataFrame({"id": IDS, "x": vectors}).to_parquet(folder("vectors") / "features.parquet")
pd.DataFrame({"id": IDS, "x": vectors, "team": ["p", "q", "p"]}).to_parquet(folder("node-vectors") / "nodes.parquet")
pd.DataFrame({"id": IDS, "x": [[1, 0], [0, 1], [1, 1]]}).to_parquet(folder("whole-vectors") / "features.parquet")

teams = pd.DataFrame({"team": ["p", "q", "p"]})
teams.set_axis(pd.RangeIndex(5, 11, 2, name="id")).to_parquet(folder("named-range", "5,7\n7,9\n") / "nodes.parquet")
teams.to_parquet(folder("range", "0,1\n1,2\n") / "nodes.parquet")
teams.set_axis(IDS).to_parquet(folder("text-index") / "nodes.parquet")
teams.assign(user=IDS).set_axis([9, 4, 6]).to_parquet(folder("left-over-index") / "nodes.parquet")
teams.assign(id=IDS).to_parquet(folder("partitioned") / "nodes.parquet", partition_cols=["team"])

parts = Path("spark")
parts.mkdir()
(parts / "_SUCCESS").touch()
pq.write_table(pa.table({"src": ["a"], "dst": ["b"]}), parts / "part-00000-x.snappy.parquet")
pq.write_table(pa.table({"dst": ["c"], "src": ["b"], "weight": [1.234]}), parts / "part-00001-x.snappy.parquet")

for name in ("cells.xlsx", "cells-1904.xlsx"):
    book = openpyxl.Workbook()
    if "1904" in name:
        book.epoch = CALENDAR_MAC_1904
    links, nodes = book.create_sheet("links"), book.create_sheet("nodes")
    for row in [["Who knows whom"], ["source", "target"], ["a", "b"], [None, "c"], ["b", "c"]]:
        links.append(row)
    links.merge_cells("A1:B1")
    links.merge_cells("A3:A4")
    nodes.append(["id", "zip", "born", "at", "code", "share", "ok", "sum"])
    nodes.append(["a", 2139, dt.date(2020, 1, 5), dt.time(8, 15), "4711", 0.125, True, "=1+1"])
    nodes.append(["b", 10001, local("1999-12-31 23:00"), dt.time(9), "1001-01-001", 1e21, False])
    for column, code in {"B": "00000", "C": "mmm-yy", "F": '[Red]0.0 "days"'}.items():
        for row_number in (2, 3):
            nodes[f"{column}{row_number}"].number_format = code
    book.save(name)

pairs, masks = np.array([[0, 1], [1, 2]]), np.array([[1, 0], [0, 1], [0, 1]], bool)
np.savez("masks.npz", edge_index=pairs, y=[0, 1, 1], train_mask=masks, val_masks=masks.T[::-1], pos=np.ones(3))
