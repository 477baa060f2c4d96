"""What `--dump` writes, and what it may replace."""

import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

from support import ALICE, BOB, CommandTest, csv, limit, preloads


class Dump(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("list.csv", "".join(f"0x{number:040x},{number}\n" for number in range(50)))

    def dump(self, path, source="list.csv"):
        return ["root", *csv(), "--dump", path, source]

    def earlier_dump(self):
        self.call(*self.dump("tree.json", "-"), input=f"{ALICE},1".encode())
        return (self.folder / "tree.json").read_text()

    def values(self, name="tree.json"):
        return [entry["value"] for entry in json.loads((self.folder / name).read_text())["values"]]

    def test_a_bool_is_jsons_own(self):
        self.call("root", *csv("bool,string"), "--dump", "tree.json", input=b"FALSE,false\ntrue,true\n")
        self.assertEqual(json.dumps(self.values()), '[[false, "false"], [true, "true"]]')

    def test_it_appears_whole_or_not_at_all(self):
        earlier = self.earlier_dump()
        words = [*self.dump("tree.json"), "--device", "cpu"]
        self.fails(3, "cannot write tree.json", *words, preexec_fn=limit(resource.RLIMIT_FSIZE, 1000))
        self.assertEqual((self.folder / "tree.json").read_text(), earlier)
        self.assertEqual(sorted(os.listdir(self.folder)), ["list.csv", "tree.json"])
        (self.folder / "tree.json").chmod(0o664)
        self.call(*words, umask=0o077)
        self.assertEqual(len(self.values()), 50)
        self.assertEqual((self.folder / "tree.json").stat().st_mode & 0o777, 0o664)
        self.assertEqual(sorted(os.listdir(self.folder)), ["list.csv", "tree.json"])

    def test_it_does_not_replace_standard_output(self):
        with open(self.folder / "log", "wb") as log:
            self.fails(2, "standard output has the root", *self.dump("/dev/stdout"), stdout=log)

    def test_only_a_real_dump_is_replaced(self):
        earlier = self.earlier_dump()
        for text in (
            'if (dump.format !== "standard-v1") throw new Error();\n',
            '{"format": "standard-v1"}',
            json.dumps({**json.loads(earlier), "notes": "mine"}),
            earlier + earlier,
        ):
            self.fails(2, "replaces only an earlier dump", *self.dump(self.write("other", text)))
            self.assertEqual((self.folder / "other").read_text(), text)
        with_string_bool = {**json.loads(earlier), "values": [{"value": ["false"] * 30, "treeIndex": 0}]}
        for text in ("", json.dumps(dict(reversed(with_string_bool.items())))):
            self.call(*self.dump(self.write("other", text)))
            self.assertEqual(len(self.values("other")), 50)

    def test_a_bad_destination_is_found_before_the_input_is_read(self):
        earlier = self.earlier_dump()
        (self.folder / "tree.json").chmod(0o444)
        os.symlink("loop", self.folder / "loop")
        os.symlink("missing/tree.json", self.folder / "link")
        for path, cause in [
            ("tree.json", "read-only"),
            ("missing/tree.json", "No such file"),
            ("link", "No such file"),
            ("list.csv/tree.json", "Not a directory"),
            (".", "a directory"),
            ("loop", "symbolic links"),
            ("x" * 300, "too long"),
            ("", "no name"),
        ]:
            with self.subTest(path):
                self.fails(2, cause, *self.dump(path, "-"), input=f"{BOB},damaged".encode())
        self.assertEqual((self.folder / "tree.json").read_text(), earlier)

    def test_a_link_is_followed(self):
        os.mkdir(self.folder / "inner")
        os.symlink("inner/link", self.folder / "link")
        os.symlink("tree.json", self.folder / "inner/link")
        for _ in ("dangling", "whole"):
            self.call(*self.dump("link"))
            self.assertTrue((self.folder / "link").is_symlink())
            self.assertEqual(len(self.values("inner/tree.json")), 50)

    def test_no_name_blocks_it(self):
        def leave_partial_file():
            self.write(f"tree.json.{os.getpid()}.partial", "")

        self.call(*self.dump("tree.json"), preexec_fn=leave_partial_file)
        self.call(*self.dump("x" * 255))
        self.assertEqual(self.values("x" * 255), self.values())

    @preloads
    def test_a_file_system_without_nameless_files(self):
        library = self.library_of(
            "#define _GNU_SOURCE\n#include <errno.h>\n#include <linux/fcntl.h>\n"
            "int openat(int, const char*, int, ...);\n"
            "int open(const char* path, int flags, int mode) {\n"
            "  if ((flags & O_TMPFILE) != O_TMPFILE) return openat(AT_FDCWD, path, flags, mode);\n"
            "  errno = EOPNOTSUPP;\n"
            "  return -1;\n"
            "}\n"
        )
        words = [*self.dump("tree.json"), "--device", "cpu"]
        environment = {**os.environ, "LD_PRELOAD": library}
        self.call(*words, env=environment)
        self.fails(3, "cannot write", *words, env=environment, preexec_fn=limit(resource.RLIMIT_FSIZE, 1000))
        self.assertEqual(len(self.values()), 50)
        self.assertEqual(sorted(os.listdir(self.folder)), ["list.csv", "preload.c", "preload.so", "tree.json"])

    def is_writing(self, process):
        try:
            return any(
                Path(os.readlink(file)).parent == self.folder.resolve() and file.stat().st_size > 0
                for file in Path(f"/proc/{process.pid}/fd").iterdir()
                if not os.readlink(file).endswith("list.csv")
            )
        except FileNotFoundError:
            return False

    def test_a_signal_leaves_nothing(self):
        self.write("list.csv", f"{ALICE.lower()},1\n" * 200_000)
        for number in (signal.SIGTERM, signal.SIGKILL):
            with subprocess.Popen(self.command(*self.dump("tree.json")), cwd=self.folder) as process:
                while process.poll() is None and not self.is_writing(process):
                    time.sleep(0.001)
                process.send_signal(number)
            self.assertEqual((process.returncode, os.listdir(self.folder)), (-number, ["list.csv"]))
