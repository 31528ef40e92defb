"""Runs the console examples of README.md and docs/, and compares their output with what the pages show.

Usage: run_examples.py BUILD_FOLDER [PAGE ...]
"""

import doctest
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^ *```console *\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def matches(shown: str, output: str) -> bool:
    r"""Whether the output starts with the lines shown, in which ... stands for any text.

    >>> [matches(shown, "p 0.25\nq 1\nr\n") for shown in ("", "p 0.2...\n", "...\nr\n", "p...1\n")]
    [True, True, True, True]
    >>> [matches(shown, "p 0.25\nq 1\nr\n") for shown in ("p 0.2\n", "q 1\n", "p 0.3...\n", "...\nr\ns\n")]
    [False, False, False, False]
    """

    def tidy(text: str) -> str:
        return "".join(line.rstrip() + "\n" for line in text.rstrip().splitlines())

    # Atomic groups take each piece where it first fits, so that a mismatch is found quickly.
    first, *later = map(re.escape, tidy(shown).split("..."))
    pattern = first + "".join(f"(?>.*?{piece})" for piece in later)
    return re.match(pattern, tidy(output), re.DOTALL) is not None


def faults(page: str, folder: Path) -> Iterator[str]:
    r"""Runs a page's examples. A command may fail only if the page shows Claret's message.

    >>> for example in ("$ echo new\nnew", "$ echo new\nold", "$ false | cat", "echo new"):
    ...     print(len(list(faults(f"```console\n{example}\n```", Path()))), end=" ")
    0 1 1 1
    """
    for block in BLOCK.finditer(page):
        text = textwrap.dedent(block[1])
        first_line = page.count("\n", 0, block.start(1)) + 1
        if not text.startswith("$ "):
            yield f"{first_line}: a console block must start with a command"
        for example in EXAMPLE.finditer(text):
            command, shown = example.groups()
            result = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                timeout=300,
                check=False,
            )
            succeeded = result.returncode in (0, 128 + signal.SIGPIPE)
            if not ((succeeded or "claret: " in shown) and matches(shown, result.stdout)):
                line = first_line + text.count("\n", 0, example.start())
                yield (
                    f"{line}: $ {command}\n--- the page shows\n{shown}"
                    f"--- the command gave, with status {result.returncode}\n{result.stdout[:4000]}"
                )


def main() -> int:
    if doctest.testmod(optionflags=doctest.NORMALIZE_WHITESPACE).failed:
        return 1
    build, *chosen = map(Path, sys.argv[1:])
    os.environ["PATH"] = f"{build.resolve()}{os.pathsep}{os.environ['PATH']}"
    pages = chosen or [*PROJECT.glob("README.md"), *sorted(PROJECT.glob("docs/*.md"))]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(PROJECT / "patterns", Path(scratch, "patterns"))
        found = [
            f"{page}:{fault}" for page in pages for fault in faults(page.read_text("utf-8"), Path(scratch))
        ]
    print(*found, f"Pages: {len(pages)}. Stale examples: {len(found)}.", sep="\n")
    return 1 if found or not pages else 0


if __name__ == "__main__":
    sys.exit(main())
