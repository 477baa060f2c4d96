"""A key comes from a file, and no message shows it."""

import json
import os

from support import CommandTest

KEY = "c0ffee5e" * 8


class Keys(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("data", "data")
        self.keyed = ["--key-file", self.write("key", KEY)]

    def test_a_key_file_as_people_save_it(self):
        root = self.root(*self.keyed, "data")
        self.assertNotEqual(root, self.root("data"))
        for text in (f"{KEY}\n", f"\ufeff 0x{KEY.upper()}\r\n\r\n"):
            self.assertEqual(self.root("--key-file", self.write("other", text), "data"), root)
        self.assertEqual(self.root("--key-file", "-", "data", input=KEY.encode()), root)

    def test_a_pipe_gives_the_key_of_a_whole_list(self):
        for kind in ([], ["--json"]):
            self.write("list", self.output("root", *kind, *self.keyed, "data", "data"))
            reader, writer = os.pipe()
            self.addCleanup(os.close, reader)
            os.write(writer, KEY.encode())
            os.close(writer)
            checked = self.output("root", "--check", "list", "--key-file", f"/dev/fd/{reader}", pass_fds=[reader])
            self.assertEqual(checked, "data: OK\n" * 2)

    def test_the_key_cannot_use_up_the_input(self):
        for name in ("-", "/dev/stdin"):
            self.fails(2, "only once", "hash", "--key-file", name, input=KEY.encode())

    def test_a_record_cannot_name_a_key_file(self):
        record = json.loads(self.output("root", "--json", "data"))
        record["rules"]["key-file"] = "key"
        self.fails(2, "does not belong in a record", "root", "--check", self.write("list", json.dumps(record)))

    def test_no_message_shows_a_key(self):
        for words, cause in [
            (["hash", "--key", KEY], "--key-file"),
            (["root", f"--key={KEY}"], "--key-file"),
            (["root", f"--kye={KEY}"], "no option --kye"),
            (["root", f"--key{KEY}"], "no option --key"),
            (["root", f"-k{KEY}"], "no option -k"),
            (["root", f"--json={KEY}"], "takes no value"),
            (["root", "--hash", f"--key={KEY}"], "--hash needs a value"),
            ([f"--key={KEY}", "root"], "no command"),
            (["root", "--key-file", KEY], "No such file"),
            (["root", "--key-file", self.write("odd", KEY + "g")], "64 hex digits"),
            (["root", "--key-file", self.write("short", KEY[:-2])], "32 bytes, not 31"),
            (["root", "--hash", "sha256", *self.keyed], "takes no key"),
        ]:
            with self.subTest(words):
                self.assertNotIn(KEY[:4], self.fails(2, cause, *words, "data"))
