#!/usr/bin/env python3
"""Tries input just past each limit, and hard input within them, under caps of 2 GiB and 60 s of CPU."""

import argparse
import gzip
import itertools
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

MEBIBYTE = 1 << 20
MILLION = 1_000_000

# A description, the command's arguments, and words of its refusal, or None if it must succeed.
Trial = tuple[str, list[str], str | None]


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2048 * MEBIBYTE, 2048 * MEBIBYTE))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def repeating(name: str, head: str, unit: str = " ", times: int = 0, tail: str = "") -> str:
    """A gzip file whose members repeat, so that gigabytes take no time to write."""
    units_per_member = MEBIBYTE // len(unit)
    members, rest = divmod(times, units_per_member)
    member = gzip.compress(unit.encode() * units_per_member)
    first, last = gzip.compress(head.encode(), 1), gzip.compress((unit * rest + tail).encode())
    Path(name).write_bytes(first + member * members + last)
    return name


def numbered(template: str, count: int, separator: str = "") -> str:
    return separator.join(template % number for number in range(count))


def json_trials() -> Iterator[Trial]:
    def info(head: str, unit: str = " ", times: int = 0, tail: str = "") -> list[str]:
        return ["info", repeating("a.json.gz", head, unit, times, tail)]

    nodes, edges, loop = '{"nodes":[', '{"nodes":[{}],"edges":[', '{"source":0,"target":0}'
    wide = json.dumps({"a": [0] * 13}) + ","
    yield "A million parts of 13 numbers", info(nodes, wide, MILLION - 1, "{}]}"), None
    yield "Parts", info(nodes, "{},", MILLION, "{}]}"), "1000000 parts"
    yield "Relations", info(edges, loop + ",", 5 * MILLION, loop + "]}"), "5000000 relations"
    yield "Classes", info(json.dumps({"nodes": [], "class": list(range(10_001))})), "10000 classes"
    yield "Coordinates", info('{"nodes":[{"x":1.1e100}]}'), "limited to 1e+100"
    yield "Attributes", info(numbered('{"nodes":[{"a%d":0}]}', 10_001)), "10000 attributes"
    yield "Attribute name", info(nodes + '{"', "a", 1001, '":0}]}'), "1000 bytes"
    yield "Nesting", info('{"nodes":[],"a":', "[", 100, "]" * 100 + "}"), "100 deep"
    yield "JSON bytes", info('{"nodes":[],"a":"', "a", 130 * MEBIBYTE, '"}'), "128 MiB"
    yield "JSON gap", info("", " ", 130 * MEBIBYTE, '{"nodes":[]}'), "128 MiB"
    yield "JSON that unpacks to 10 GiB", info('{"a":"', "a", 10_240 * MEBIBYTE), "128 MiB"
    yield "JSON values", info('{"a":[', "0,", 16 * MILLION, "0]}"), "16000000 JSON values"


def xml_trials() -> Iterator[Trial]:
    def info(head: str, unit: str = " ", times: int = 0, tail: str = "</graph>") -> list[str]:
        return ["info", repeating("a.graphml.gz", "<graphml>" + head, unit, times, tail + "</graphml>")]

    graph, loop = '<graph><node id="a"/>', '<edge source="a" target="a"/>'
    key = '<key id="%d" for="edge"><default>1</default></key>'
    yield "XML with 3.9 million relations", info(key % 0 + graph, loop, 3_900_000), None
    yield "XML bytes", info(graph, " ", 256 * MEBIBYTE), "256 MiB"
    yield "XML markup", info(graph, "<a/>", 8 * MILLION), "16000000 XML tags"
    yield "XML values", info(numbered(key, 1000) + graph, loop, 8001), "8000000 values"
    yield "XML graphs", info("", "<graph/>", MILLION + 1, ""), "1000000 graphs"
    yield "XML keys", info(numbered('<key id="%d"/>', 100_001) + graph), "100000 keys"


def tu_trials() -> Iterator[Trial]:
    def info(part: str, head: str, unit: str = " ", times: int = 0) -> list[str]:
        folder = tempfile.mkdtemp(dir=".")
        repeating(f"{folder}/DS_A.txt.gz", "1,2\n")
        repeating(f"{folder}/DS_graph_indicator.txt.gz", "1\n1\n")
        repeating(f"{folder}/DS_{part}.txt.gz", head, unit, times)
        return ["info", folder]

    yield "TU line", info("A", "", "1", MEBIBYTE + 1), "1 MiB"
    yield "TU whole numbers", info("A", "", "1,2\n", 2**26 + 1), "134217728 values"
    yield "TU reals", info("node_attributes", "", "1\n", 2**26 + 1), "67108864 values"
    yield "TU labels", info("node_labels", numbered("%d\n", MILLION + 1)), "1000000 different"
    yield "TU graphs", info("graph_labels", "", "1\n", 10 * MILLION + 1), "10000000 graphs"


def table_trials() -> Iterator[Trial]:
    text, net = repeating("a.gz", "", "1", 1024 * MEBIBYTE + 1), ["net", "learn", "-o", "net.json"]
    for command in (["cases"], ["maxent"], net):
        yield f"Text for {command[0]}", [*command, text], "1024 MiB"
    row = numbered("c%d", 1001, ",") + "\n"
    yield "Columns", [*net, repeating("a.gz", row + numbered("%d", 1001, ","))], "1000"
    yield "Levels", [*net, repeating("a.gz", "a\n" + numbered("v%d\n", 256))], "255"
    yield "Magnitudes", [*net, repeating("a.gz", "a\n1\n1.1e100\n")], "1e"
    yield "Frequencies", ["maxent", repeating("a.gz", f"a\n{2**53} 0\n1 1\n")], str(2**53)


def matcher_trials() -> Iterator[Trial]:
    def pattern(name: str, parts: int, relations: Iterable[tuple[int, ...]]) -> str:
        nodes = ",".join(f'{{"kind":"k{part % 3}"}}' for part in range(parts))
        edges = ",".join(f'{{"source":{source},"target":{target}}}' for source, target in relations)
        return repeating(f"{name}.json.gz", f'{{"class":"{name}","nodes":[{nodes}],"edges":[{edges}]}}')

    small = pattern("path", 3, [(0, 1), (1, 2)])
    for name, data in {
        "Star of 100,000": pattern("star", 100_000, ((0, part) for part in range(1, 100_000))),
        "Complete graph of 500": pattern("complete", 500, itertools.combinations(range(500), 2)),
    }.items():
        yield f"{name}: learn", ["learn", data, small, "-o", "a.claret"], None
        yield f"{name}: classify", ["classify", "a.claret", data], None
        yield f"{name}: match", ["match", data, data], None
    wide = repeating("a.json.gz", json.dumps({"nodes": [{"a": [0] * 267}]}))
    bare = repeating("b.json.gz", '{"nodes":[', "{},", MILLION - 1, "{}]}")
    yield "Values to match", ["match", wide, bare], "268435456 attribute values"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claret", type=Path, help="the claret program")
    parser.add_argument(
        "only", nargs="?", default="", help="run the trials whose description holds this text"
    )
    arguments = parser.parse_args()
    claret = arguments.claret.resolve()
    trials = itertools.chain(json_trials(), xml_trials(), tu_trials(), table_trials(), matcher_trials())
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, words, refusal in trials:
            if arguments.only not in name:
                continue
            command = [str(claret), *words, "--threads", "1"]
            child = subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=cap
            )
            assert child.stderr is not None
            message = child.stderr.read().decode()
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            right = child.returncode == 1 and refusal in message if refusal else child.returncode == 0
            failures += not right
            outcome = ("refused" if refusal else "done") if right else f"FAILED {child.returncode} {message}"
            seconds = usage.ru_utime + usage.ru_stime
            print(f"{name}: {outcome}, {seconds:.1f} s CPU, {usage.ru_maxrss // 1024} MiB", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
