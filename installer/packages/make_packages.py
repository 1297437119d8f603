"""Makes Pitwall's packages from finished builds. ./dev package runs it."""

import argparse
import hashlib
import os
import shutil
import tempfile
from functools import cached_property
from pathlib import Path

from archives import make_deb, pack
from environment import Environment
from libraries import output_of
from trees import Build, make_application, make_engine

KINDS = ("archive", "deb", "cpu", "cuda13", "cuda12", "source")


def build_in(folder: Path) -> Build:
    """./dev notes the environment with which it has configured a folder."""
    return Build(folder, Environment(Path((folder / ".configured").read_text().split(" -S ")[0])))


class Packager:
    def __init__(self, build: Path, output: Path, scratch: Path, quick: bool) -> None:
        self.build = build_in(build)
        self.output = output
        self.scratch = scratch
        self.quick = quick
        self.version = output_of(build / "bin/pitwall", "--version").split()[1]

    @cached_property
    def application(self) -> Path:
        folder = self.scratch / f"pitwall-{self.version}"
        make_application(folder, self.build)
        return folder

    def make(self, kind: str) -> Path:
        if kind == "source":
            package = self.output / "pitwall-engine-source.tar.gz"
            shutil.copyfile(self.build.folder / "share/pitwall" / package.name, package)
        elif kind == "archive":
            package = self.output / f"{self.application.name}-linux-x86_64.tar.gz"
            pack(self.scratch, self.application.name, package, self.quick)
        elif kind == "deb":
            package = self.output / f"pitwall_{self.version}_amd64.deb"
            archiver = self.build.environment.tool("ar")
            make_deb(self.application, self.version, self.scratch / "deb", package, archiver, self.quick)
        else:
            package = self._make_node_bundle(kind)
        return package

    def _make_node_bundle(self, kind: str) -> Path:
        folder = self.scratch / f"pitwall-engine-{kind}-{self.version}"
        package = self.output / f"{folder.name}-linux-x86_64.tar.zst"
        build = self.build if kind == "cpu" else build_in(self.build.folder / kind)
        make_engine(folder, build, self.build)
        pack(self.scratch, folder.name, package, self.quick)
        shutil.rmtree(folder)
        return package


def write_checksums(output: Path) -> None:
    lines = []
    for package in sorted(file for file in output.glob("pitwall*") if file.is_file()):
        with package.open("rb") as opened:
            lines.append(f"{hashlib.file_digest(opened, 'sha256').hexdigest()}  {package.name}\n")
    (output / "SHA256SUMS").write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=KINDS)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--output", type=Path, help="default: packages, in the build folder")
    parser.add_argument("--quick", action="store_true", help="compress as little as can be")
    arguments = parser.parse_args()
    os.umask(0o022)
    output = (arguments.output or arguments.build / "packages").resolve()
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".scratch-", dir=output) as scratch:
        packager = Packager(arguments.build.resolve(), output, Path(scratch), arguments.quick)
        for kind in dict.fromkeys(arguments.kinds):
            package = packager.make(kind)
            print(f"{package.stat().st_size / 1e6:6.0f} MB  {package}", flush=True)
    write_checksums(output)


if __name__ == "__main__":
    main()
