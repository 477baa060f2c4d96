"""Files that change while they are read, and pipes that do not block."""

import fcntl
import os
import subprocess
import time
from pathlib import Path

from support import MIB, CommandTest


def wait_until_asleep(process):
    """Returns once the program has ended, or sleeps in poll, read or write."""
    while process.poll() is None and Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[0] != "S":
        time.sleep(0.001)


def has_begun_reading(process, path):
    with open(f"/proc/{process.pid}/io", encoding="ascii") as counts:
        has_read = int(counts.readline().split()[1]) > MIB
    return has_read or path.name in Path(f"/proc/{process.pid}/maps").read_text()


class Descriptors(CommandTest):
    def start(self, *words, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(self.command(*words, "--device", "cpu", "--threads", 1), cwd=self.folder, **options)

    def test_a_file_that_is_edited_during_the_read(self):
        path = self.folder / "edited"
        for size, words in [
            (2048 * MIB, ["root", path]),
            (2048 * MIB, ["prove", "--index", 0, path]),
            (2048 * MIB, ["hash", path]),
            (512 * MIB, ["root", "--matrix", f"{path}:1024"]),
        ]:
            before = (self.folder / self.sparse(path.name, size)).stat()
            with self.subTest(words), self.start(*words) as process, open(path, "r+b", buffering=0) as file:
                # The matrix is taken in one long read, for which the program first fills memory of its size.
                while not has_begun_reading(process, path) and not self.holds_memory(process, size // 8):
                    self.assertIsNone(process.poll())
                    time.sleep(0.001)
                for offset in (0, size - 1):
                    os.pwrite(file.fileno(), b"x", offset)
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
                output, error = process.communicate(timeout=120)
                self.assertEqual((process.returncode, output), (2, b""))
                self.assertIn(b"changed while it was being read", error)

    @staticmethod
    def holds_memory(process, size):
        return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") > size

    def test_it_waits_for_input(self):
        reader, writer = os.pipe()
        os.set_blocking(reader, False)
        with self.start("root", stdin=reader) as process:
            wait_until_asleep(process)
            os.write(writer, b"late")
            os.close(writer)
            self.assertEqual(process.communicate()[0].decode()[:64], self.root(input=b"late"))
        os.close(reader)

    def test_it_waits_for_room_for_output_and_messages(self):
        for stream, name in (("stdout", self.write("data", "1")), ("stderr", "missing")):
            reader, writer = os.pipe()
            os.set_blocking(writer, False)
            filled = os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
            with self.start("root", name, **{stream: writer}) as process, open(reader, "rb") as pipe:
                os.close(writer)
                wait_until_asleep(process)
                self.assertIn(name.encode(), pipe.read()[filled:])
