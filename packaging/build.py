"""Builds the self-contained app for this system: python packaging/build.py [--work FOLDER] [--dist FOLDER]"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the self-contained app for this system.")
    parser.add_argument("--work", type=Path, default=ROOT / "build", help="for the build's own environment")
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", help="for the app and its archive")
    parser.add_argument("--no-archive", action="store_true", help="stop once the app is built")
    options = parser.parse_args()
    work, dist = options.work.resolve(), options.dist.resolve()
    try:
        freeze(prepare(work / "env"), work, dist)
        print(f"Built {dist if options.no_archive else archive(dist)}")
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: this step failed, for the reason above: {' '.join(map(str, error.cmd))}")


def prepare(environment: Path) -> Path:
    """A new environment, so that nothing installed for development ends up in the app."""
    python = environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(environment, with_pip=True)
    install = [python, "-m", "pip", "install", "--quiet", "--constraint", PACKAGING / "constraints.txt"]
    # By default hnswlib is built for this very processor and crashes on an older one. So may a cached one.
    portable = os.environ | {"HNSWLIB_NO_NATIVE": "1"}
    subprocess.run(
        [*install, "--no-cache-dir", "--no-binary", "hnswlib", "hnswlib"], env=portable, check=True
    )
    subprocess.run([*install, "pyinstaller>=6.10", ROOT], env=portable, check=True)
    return python


def freeze(python: Path, work: Path, dist: Path) -> None:
    places = ["--workpath", work / "pyinstaller", "--distpath", dist]
    recipe = PACKAGING / "mnemoscope.spec"
    subprocess.run(
        [python, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, recipe], check=True
    )
    app = dist / "mnemoscope"
    shutil.copy(ROOT / "LICENSE", app)
    if sys.platform == "linux":
        shutil.copytree(PACKAGING / "linux", app, dirs_exist_ok=True)
        shutil.copy(ROOT / "resources" / "icons" / "mnemoscope.svg", app)


def archive(dist: Path) -> str:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    system = "macos" if sys.platform == "darwin" else platform.system().lower()
    name = dist / f"mnemoscope-{version}-{system}-{platform.machine().lower()}"
    if sys.platform == "darwin":  # Python's zip files lose the symlinks of an app
        subprocess.run(
            ["ditto", "-c", "-k", "--keepParent", dist / "Mnemoscope.app", f"{name}.zip"], check=True
        )
        return f"{name}.zip"
    return shutil.make_archive(str(name), "zip" if sys.platform == "win32" else "gztar", dist, "mnemoscope")


if __name__ == "__main__":
    main()
