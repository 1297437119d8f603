"""The licences of what a package holds of others' work."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from environment import Package

INTRODUCTION = """\
Pitwall is under the GPL-3.0: see LICENSE. This package also holds the work named below, under its own terms,
whose texts are in the folder licences. Each library is conda-forge's build of that name and version; that build's
recipe names its source. Those under open licences have been stripped, and their default paths changed.

"""


def _entry(package: Package, folder: Path) -> str:
    if not package.download.is_dir():
        raise SystemExit(
            f"{package.download} has gone, and {package.name}'s licence with it. "
            "Delete the environment in Pitwall's cache, and run the command again."
        )
    if (texts := package.download / "info/licenses").is_dir():
        shutil.copytree(texts, folder, copy_function=shutil.copyfile)
    for text in package.installed_licences:
        folder.mkdir(exist_ok=True)
        shutil.copyfile(text, folder / text.name)
    about = json.loads((package.download / "info/about.json").read_text())
    lines = [f"{package.name} {package.version} (build {package.build})", package.licence, about.get("home")]
    return "\n    ".join(filter(None, lines))


def write_notices(folder: Path, packages: Iterable[Package], loadgen: Path, apache_licence: Path, *more: str) -> None:
    licences = folder / "licences"
    (licences / "loadgen").mkdir(parents=True)
    entries = [_entry(package, licences / package.name) for package in sorted(set(packages))]
    # Its source distribution has the licence's notice in each file, and not the licence's text.
    shutil.copyfile(apache_licence, licences / "loadgen/LICENSE")
    version = (loadgen / "VERSION.txt").read_text().strip()
    entries.append(f"MLCommons LoadGen {version}\n    Apache-2.0\n    Copyright 2019 The MLPerf Authors")
    (folder / "THIRD-PARTY-NOTICES.txt").write_text(INTRODUCTION + "\n\n".join([*entries, *more]) + "\n")
