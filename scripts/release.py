#!/usr/bin/env python3
"""Build the release archives. A Windows target also gives the Gomocup zip.

Each target needs its standard library (`rustup target add`) and, if it is foreign, a cross linker: on Debian,
gcc-aarch64-linux-gnu and gcc-mingw-w64-x86-64. A wheel needs `pip install 'maturin[zig]' zopflipy`.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "x86_64-pc-windows-gnu"]
DOCUMENTS = ["README.md", "CHANGELOG.md", "protocol.md", "LICENSE-MIT", "LICENSE-APACHE"]
GOMOCUP_LIMIT = 8_000_000
WHEEL_LIMIT = 12_000_000
# No search runs in these crates, so they are built for size. Those that read files and books keep more speed.
SMALL_CRATES = {
    "s": ["chardetng", "encoding_rs", "jiff", "libsqlite3-sys", "quick-xml", "rusqlite", "serde_json"],
    "z": ["clap_builder", "clap_complete", "console", "crossterm", "env_logger", "indicatif", "rustyline"],
}
# Books need no text search, spatial index, statistics or JSON.
UNUSED_SQLITE_MODULES = ["FTS3", "FTS3_PARENTHESIS", "FTS5", "RTREE", "DBSTAT_VTAB", "STAT4"]


def cargo(*args: str) -> str:
    return subprocess.run(["cargo", *args], cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def size_settings(profile: str) -> list[str]:
    settings = [f'profile.{profile}.strip="symbols"']
    for level, crates in SMALL_CRATES.items():
        settings += [f'profile.{profile}.package.{crate}.opt-level="{level}"' for crate in crates]
    sqlite_flags = " ".join(f"-USQLITE_ENABLE_{module}" for module in UNUSED_SQLITE_MODULES)
    return [*settings, f'env.LIBSQLITE3_FLAGS="{sqlite_flags} -DSQLITE_OMIT_JSON"']


def build(target: str, gomocup_only: bool = False) -> Path:
    settings = size_settings("release")
    if gomocup_only:
        settings.append('env.MONOKU_GOMOCUP_ONLY="1"')
    if target.endswith("msvc"):
        # Otherwise the program would need Visual C++'s runtime library beside it.
        settings.append(f'target.{target}.rustflags=["-Ctarget-feature=+crt-static"]')
    if target == "aarch64-unknown-linux-gnu" and platform.machine() != "aarch64":
        settings.append(f'target.{target}.linker="aarch64-linux-gnu-gcc"')
    options = [f"--config={setting}" for setting in settings] + ["--message-format=json-render-diagnostics"]
    messages = cargo("build", "--release", "--locked", "--bin", "monoku", "--target", target, *options)
    return Path(next(path for line in messages.splitlines() if (path := json.loads(line).get("executable"))))


def packages(*options: str) -> list[dict[str, Any]]:
    return list(json.loads(cargo("metadata", "--locked", "--format-version=1", *options))["packages"])


def version() -> str:
    return str(next(package["version"] for package in packages("--no-deps") if package["name"] == "monoku"))


def notices(root: str, target: str) -> str:
    """The licences of the crates that `root` is built from, as they ask of a binary copy."""
    tree = cargo("tree", "--locked", "--package", root, "--target", target, "--edges=normal", "--prefix=none")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    parts = []
    for package in packages("--filter-platform", target):
        if package["source"] is None or (package["name"], f"v{package['version']}") not in used:
            continue
        parts.append(f"======== {package['name']} {package['version']}: {package['license']}")
        for path in sorted(Path(package["manifest_path"]).parent.iterdir()):
            if path.is_file() and path.name.upper().startswith(("LICEN", "COPY", "NOTICE")):
                parts.append(path.read_text(encoding="utf-8", errors="replace"))
    return "\n\n".join(parts)


def publish(archive: str, out: Path) -> None:
    """Moves a finished archive from the staging folder, which is on the same disk."""
    path = Path(archive).replace(out / Path(archive).name)
    print(f"{path}  {path.stat().st_size / 1e6:.1f} MB")


def release(target: str, out: Path, stage: Path) -> None:
    program = build(target)
    folder = stage / f"monoku-{version()}-{target}"
    shutil.copytree(ROOT / "docs", folder / "docs")
    for name in DOCUMENTS:
        shutil.copy(ROOT / name, folder)
    # The two binaries differ only in name.
    for name in ["monoku", "pbrain-monoku"]:
        shutil.copy(program, folder / f"{name}{program.suffix}")
    (folder / "THIRD-PARTY.txt").write_text(notices("monoku", target), encoding="utf-8")
    is_windows = "windows" in target
    publish(shutil.make_archive(str(folder), "zip" if is_windows else "gztar", stage, folder.name), out)


def release_for_gomocup(target: str, out: Path, stage: Path) -> None:
    entry = stage / f"monoku-{version()}-gomocup"
    entry.mkdir()
    # Managers know a 64-bit program by the 64 in its name.
    shutil.copy(build(target, gomocup_only=True), entry / "pbrain-monoku64.exe")
    archive = shutil.make_archive(str(entry), "zip", entry)
    if os.path.getsize(archive) > GOMOCUP_LIMIT:
        sys.exit(f"error: the Gomocup zip has {os.path.getsize(archive)} bytes; the limit is {GOMOCUP_LIMIT}")
    publish(archive, out)


def recompress(archive: Path, folder: Path) -> Path:
    """Zopfli writes an ordinary zip, smaller than maturin's best."""
    # Imported here, since only wheels need it.
    import zopfli

    folder.mkdir()
    smaller = folder / archive.name
    with zipfile.ZipFile(archive) as source, zopfli.ZipFile(smaller, "w", iterations=5) as target:
        for member in source.infolist():
            target.writestr(member, source.read(member))
    return smaller


def release_wheel(target: str, out: Path, stage: Path) -> None:
    command = [sys.executable, "-m", "maturin", "build", "--target", target, "--out", str(stage)]
    command += [f"--config={setting}" for setting in size_settings("python")]
    if "linux-gnu" in target:
        # Zig links against an old C library, so that the wheel runs on any Linux since 2014.
        command += ["--zig", "--compatibility", "manylinux2014"]
    licences = ROOT / "bindings" / "python" / "monoku" / "THIRD-PARTY.txt"
    licences.write_text(notices("monoku-python", target), encoding="utf-8")
    try:
        subprocess.run(command, cwd=ROOT, check=True)
    finally:
        licences.unlink()
    [built] = stage.glob("*.whl")
    wheel = recompress(built, stage / "smaller")
    if wheel.stat().st_size > WHEEL_LIMIT:
        sys.exit(f"error: the wheel has {wheel.stat().st_size} bytes; the limit is {WHEEL_LIMIT}")
    publish(str(wheel), out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS, help=f"Rust targets (default: {' '.join(TARGETS)})")
    parser.add_argument("--out", default=ROOT / "target" / "dist", type=Path, help="the folder (default: target/dist)")
    parser.add_argument("--wheel", action="store_true", help="build the Python wheel in place of the archives")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for target in args.targets:
        with tempfile.TemporaryDirectory(dir=args.out) as stage:
            try:
                if args.wheel:
                    release_wheel(target, args.out, Path(stage).resolve())
                    continue
                # This comes first, so that the full program is the one that stays in the target folder.
                if target.startswith("x86_64-pc-windows"):
                    release_for_gomocup(target, args.out, Path(stage).resolve())
                release(target, args.out, Path(stage).resolve())
            except subprocess.CalledProcessError:
                sys.exit(f"error: cannot build for {target}; --help says what it needs")


if __name__ == "__main__":
    main()
