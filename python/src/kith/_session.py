"""Runs commands in a child process, by the protocol of internal/app/cli/pipe.go."""

import contextlib
import itertools
import json
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import warnings
import weakref
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

import kith_binary
from kith._display import Progress

log = logging.getLogger("kith")

USAGE_STATUS = 2


class KithError(Exception):
    """kith could not do what was asked."""


class UsageError(KithError, ValueError):
    """An option or a query is wrong."""


class KithWarning(UserWarning):
    """kith merged, dropped or assumed something."""


@dataclass
class Reply:
    stdout: bytes = b""
    table: pa.Table = None
    notes: list[str] = field(default_factory=list)
    status: int = 0
    error: str = ""


class Child:
    """The process and the folder. It holds no reference to its Session, which can therefore be collected."""

    def __init__(self) -> None:
        self.folder = os.path.abspath(tempfile.mkdtemp(prefix="kith-python-"))
        self.owner = os.getpid()
        self.process: Any = None

    def start(self) -> None:
        # Out of the terminal's reach, it learns of Ctrl-C from stop, and of Python's death from the pipe.
        self.process = subprocess.Popen(
            [kith_binary.PATH, "pipe", self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def stop(self) -> None:
        process, self.process = self.process, None
        if process is None:
            return
        process.terminate()
        try:
            process.wait(timeout=2)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        process.stdout.close()
        with contextlib.suppress(OSError):  # a request may be half sent
            process.stdin.close()

    def close(self) -> None:
        if os.getpid() == self.owner:
            self.stop()
            shutil.rmtree(self.folder, ignore_errors=True)


class Session:
    """A child process and a temporary folder, which end together. Threads take turns."""

    def __init__(self) -> None:
        self._child = Child()
        self._lock = threading.RLock()
        self._numbers = itertools.count()
        self._own_paths = re.compile(re.escape(self._child.folder + os.sep) + r"\d+-([\w-]+)\.\w+")
        self.close = weakref.finalize(self, self._child.close)
        self._child.start()

    def path(self, name: str) -> str:
        """Names a new file in the folder. Messages call it by the stem of name."""
        self._check()
        return os.path.join(self._child.folder, f"{next(self._numbers)}-{name}")

    def restart(self) -> None:
        """Ends whatever the process is doing and frees its memory, but keeps the folder."""
        with self._lock:
            self._child.stop()
            if self.close.alive:
                self._child.start()

    def run(self, command: str, args: Iterable[Any], options: Mapping[str, Any]) -> Reply:
        request = {
            "dir": os.getcwd(),
            "command": command.split(),
            "args": [spell(arg) for arg in args],
            "flags": {name.replace("_", "-"): spell_all(value) for name, value in options.items() if value is not None},
        }
        self._check()
        with self._lock, Progress() as progress:
            try:
                reply = self._exchange(json.dumps(request).encode() + b"\n", progress)
            except BaseException:
                self.restart()
                raise
        for note in reply.notes:
            warn(note)
        if reply.status:
            raise (UsageError if reply.status == USAGE_STATUS else KithError)(reply.error)
        return reply

    def run_for_json(self, command: str, args: Iterable[Any], options: Mapping[str, Any]) -> dict[str, Any]:
        result = json.loads(self.run(command, args, {**options, "json": True}).stdout)
        for key in result.keys() & {"notes", "files"}:
            result[key] = [self._plain(text) for text in result[key]]
        return result

    def _check(self) -> None:
        if not self.close.alive:
            raise KithError("the model is closed")
        if os.getpid() != self._child.owner:
            raise KithError("the model belongs to another process; save it there and open it here")

    def _exchange(self, request: bytes, progress: Progress) -> Reply:
        process, reply = self._child.process, Reply()
        with contextlib.suppress(OSError):  # the reply's absence will tell
            process.stdin.write(request)
            process.stdin.flush()
        for line in process.stdout:
            event = json.loads(line)
            text, payload = self._plain(event["text"]), process.stdout.read(event["bytes"])
            match event["kind"]:
                case "progress":
                    progress.show(text, event["done"], event["total"])
                case "status":
                    log.info("%s", text)
                case "note":
                    reply.notes.append(text)
                case "table":
                    reply.table = pq.ParquetFile(pa.BufferReader(payload)).read(use_threads=False)
                case "done":
                    reply.stdout, reply.status, reply.error = payload, event["status"], text
                    return reply
        raise KithError(f"the kith process ended with status {process.wait()}")

    def _plain(self, text: str) -> str:
        return self._own_paths.sub(r"\1", text)


def spell(value: Any) -> str:
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def spell_all(value: Any) -> list[str]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [spell(item) for item in value]
    return [spell(value)]


def warn(note: str) -> None:
    """Warns at the caller's line."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(note, KithWarning, stacklevel=level)
