"""Measures the time and memory that apnscope takes to refuse truncated, oversized and deeply nested files.

Run ./dev build first. The large files are sparse, so they take little disk.
"""

import os
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from program import ROOT

MAX_SECONDS, MAX_MEGABYTES = 2, 1000
GIB = 1 << 30
OLDER_FORMAT = bytes.fromhex("80028a0a6cfc9c46f9206aa850192e") + b"N.N."
STORAGE = b"(U\x07storagectorch\nFloatStorage\nU\x010U\x03cpuK\x01tQ"
HUGE_TENSOR = b"}U\x01tctorch._utils\n_rebuild_tensor_v2\n(" + STORAGE + b"K\x00J\xff\xff\xff\x7f\x85K\x00\x85tRs."


def safetensors(header: bytes) -> bytes:
    return struct.pack("<Q", len(header)) + header


def zipped(members: dict[str, bytes], method: int = zipfile.ZIP_STORED) -> bytes:
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def cases() -> Iterator[tuple[str, bytes, int]]:
    """A file's name, its first bytes, and its size if zeros follow them."""
    halves = b'{"a":{"dtype":"F16","shape":[%d],"data_offsets":[0,%d]}' % (GIB // 2, GIB)
    yield "oversized.pth", b"PK\x03\x04", 50 * GIB
    yield "truncated-zip.pth", b"PK\x03\x04", 2 * GIB
    yield "truncated-older.pth", OLDER_FORMAT + HUGE_TENSOR + b"]U\x010a." + struct.pack("<Q", GIB), 2 * GIB
    yield "expanded.pth", OLDER_FORMAT + HUGE_TENSOR + b"]U\x010a." + struct.pack("<Qf", 1, 0), 0
    yield "deep.pth", zipped({"a/data.pkl": b"]" * 900_000 + b"a" * 899_999 + b"."}), 0
    yield "deep-marks.pth", OLDER_FORMAT + b"(" * 10_000_000, 0
    yield "long.pth", OLDER_FORMAT + (b"]" * 999_000 + b".") * 2, 0
    yield "bomb.pth", zipped({"a/data.pkl": bytes(100 << 20)}, zipfile.ZIP_DEFLATED), 0
    yield "many-members.pth", zipped({f"a/data/{index}": b"" for index in range(100_000)}), 0
    yield "oversized.safetensors", safetensors(b"{}"), 50 * GIB
    yield "foreign.safetensors", safetensors(halves + b"}"), GIB + 100
    yield "truncated.safetensors", safetensors(halves + b',"b":{"data_offsets":[0,%d]}}' % (3 * GIB)), 2 * GIB
    yield "deep.safetensors", safetensors(b'{"a":' + b"[" * 30_000_000), 0
    yield "wide.safetensors", safetensors(b'{"a":[' + b"{}," * 10_000_000 + b"0]}"), 0
    yield "many-strings.safetensors", safetensors(b'{"a":[' + b'"abcdefg",' * 3_000_000 + b"0]}"), 0
    yield "many-numbers.safetensors", safetensors(b'{"a":[' + b"1234567," * 3_000_000 + b"0]}"), 0
    yield "oversized.csv", b"class,a\n", 50 * GIB
    yield "wide.csv", b"," * 33_000_000, 0
    yield "empty-rows.csv", b"class,a\nx,1\n" + b"\n" * 33_000_000 + b"y", 0
    yield "quotes.csv", b'class,a\nx,1\n"' + b'""' * 16_000_000, 0
    header = b"class," + b",".join(b"a%d" % index for index in range(999)) + b"\n"
    yield "truncated.csv", header + b"".join(b"c%d" % row + b",0.5" * 999 + b"\n" for row in range(3990)) + b"z,0", 0
    yield "many-cells.csv", header + b"".join(b"c%d" % row + b",1" * 999 + b"\n" for row in range(15_000)), 0
    yield "many-classes.csv", b"class,a\n" + b"".join(b"c%d,1\n" % row for row in range(1_000_000)), 0


def measure(arguments: list[str | Path]) -> tuple[bool, float, float, str]:
    start = time.monotonic()
    with subprocess.Popen([ROOT / "build/dev/apnscope", *arguments], stderr=subprocess.PIPE, text=True) as process:
        _, message = process.stderr.read().rsplit("apnscope: ", 1) if process.stderr else ("", "")
        _, status, usage = os.wait4(process.pid, 0)
    return os.waitstatus_to_exitcode(status) == 1, time.monotonic() - start, usage.ru_maxrss / 1024, message


def main() -> int:
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        output = ["-o", f"{folder}/model.safetensors"]
        for name, start, size in cases():
            path = Path(folder, name)
            path.write_bytes(start)
            os.truncate(path, size or len(start))
            commands: list[list[str | Path]] = [["import", path, "--dataset", folder, *output]]
            if path.suffix == ".csv":
                commands = [["train", folder, "--attributes", path, *output]]
            elif path.suffix == ".safetensors":
                commands.append(["explain", folder, "--model", path])
            for command in commands:
                refused, seconds, megabytes, message = measure(command)
                passed &= refused and name in message and seconds <= MAX_SECONDS and megabytes <= MAX_MEGABYTES
                print(
                    f"{seconds:4.2f} s {megabytes:4.0f} MB {command[0]:7} {message.removeprefix(folder + '/').strip()}"
                )
            path.unlink()
    print("All were refused within the limits." if passed else "SOME WERE NOT REFUSED WITHIN THE LIMITS.")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
