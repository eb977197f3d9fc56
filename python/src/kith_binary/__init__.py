"""The kith binary. It is apart from the package kith so that the command starts without importing pandas."""

import os
import subprocess
import sys

PATH = os.path.join(os.path.dirname(__file__), "kith.exe" if sys.platform == "win32" else "kith")


def main() -> None:
    if sys.platform == "win32":  # where exec does not wait
        sys.exit(subprocess.call([PATH, *sys.argv[1:]]))
    os.execv(PATH, ["kith", *sys.argv[1:]])
