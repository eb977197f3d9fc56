"""Puts the kith binary in the wheel.

A release sets KITH_VERSION, GOOS and GOARCH, and names its own binary in KITH_BINARY and that binary's
third-party licences in KITH_LICENCES. Otherwise Go builds one from this checkout.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VERSION = os.environ.get("KITH_VERSION", "0.0.0-snapshot").replace("-snapshot", ".dev0")

# The binary is static, so it suits any C library. Go 1.26 needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class BinaryHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("go"):
            raise RuntimeError("building kith needs Go 1.26 on the PATH; a release's wheels need nothing")
        checkout = Path(self.root).parent
        system, processor = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], text=True).split()
        name = "kith.exe" if system == "windows" else "kith"
        self.work = tempfile.TemporaryDirectory()
        binary = os.environ.get("KITH_BINARY")
        if not binary:
            binary = os.path.join(self.work.name, name)
            build = ["go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/kith"]
            subprocess.run(build, cwd=checkout, env=os.environ | {"CGO_ENABLED": "0"}, check=True)

        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + PLATFORMS[f"{system}/{processor}"]
        build_data["force_include"]["src/kith_binary/__init__.py"] = "kith_binary/__init__.py"
        build_data["force_include"][binary] = f"kith_binary/{name}"
        build_data["extra_metadata"][str(checkout / "LICENSE")] = "LICENSE"
        if licences := os.environ.get("KITH_LICENCES"):
            build_data["extra_metadata"][licences] = "third-party-licences.txt"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.work.cleanup()
