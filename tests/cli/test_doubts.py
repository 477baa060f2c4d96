"""Lists that could be read, but not as their authors meant them."""

import json

from support import ALICE, BOB, PROJECT, CommandTest, csv

CLEAN = f"{ALICE},100\n{BOB},255\n"
HEX_DIGESTS = "".join(f"{number:064x}\n" for number in range(1, 33))


class Headers(CommandTest):
    def test_a_first_row_that_is_not_plainly_a_header_is_refused(self):
        for types, first, rest in [
            ("address", "name.eth", f"{ALICE}\n{BOB}\n"),
            ("address", "vitalik", f"{ALICE}\n"),
            ("address", "wallet.eth", f"{ALICE}\n"),
            ("address", "david", f"{ALICE}\n"),
            ("string,uint256", "alice,USD 500", "bob,7\n"),
            ("string,uint256", "user,five", "bob,7\n"),
            ("string,bool", "alice,yes", "bob,true\n"),
            ("address,uint256", "to,wei", CLEAN),
            ("address,uint256", "address,amount?", CLEAN),
            ("address,uint256", "address,2024 amount", CLEAN),
            ("address,uint256", "address,", CLEAN),
        ]:
            with self.subTest(first):
                self.write("list", f"{first}\n{rest}")
                for command in (["root"], ["prove", "--all"]):
                    self.fails(2, "pass --header", *command, *csv(types), "list")
                self.assertEqual(
                    self.root(*csv(types), "--header", "list"), self.root(*csv(types), input=rest.encode())
                )

    def test_a_plain_header_is_skipped_and_announced(self):
        root = self.root(*csv(), input=CLEAN.encode())
        for header in ("Addresses,wei", "to,UINT256", "wallet_2,Сумма", "who,Quantities (wei)", "a-b,claim [ID]"):
            with self.subTest(header):
                done = self.call("root", *csv(), input=f"{header}\n{CLEAN}".encode())
                self.assertEqual(done.stdout.decode()[:64], root)
                self.assertIn(b"skipped line 1 as a header", done.stderr)


class Rows(CommandTest):
    def test_cells_that_may_have_shifted(self):
        picked = [*csv(), "--columns", "address,amount"]
        for rows in (
            f"{ALICE},1,000\n{BOB},200\n",
            f"{BOB},200\n{ALICE},1,500\n",
            f"{ALICE},1,000\n",
            f"{ALICE},1,500\n{BOB},200,\n",
            f"{BOB},200,early\n{ALICE},1,500\n",
            f"{ALICE},12,5\n{BOB},200\n",
        ):
            with self.subTest(rows):
                self.fails(2, "thousands separator", "root", *picked, input=f"address,amount,note\n{rows}".encode())
        before = f"address,balance,amount,note\n{ALICE},1,000,5\n"
        self.fails(2, "thousands separator", "root", *picked, input=before.encode())
        self.fails(2, "thousands separator", "root", *csv(), input=f"{CLEAN}{BOB},1,000\n".encode())
        self.fails(2, "thousands separator", "root", *csv("address,uint256,string"), input=f"{BOB},1,000\n".encode())
        names = b"amount,name,note\n5,Smith, John\n6,Bob\n"
        self.fails(2, "may have shifted", "root", *csv("uint256,string"), "--columns", "amount,name", input=names)

    def test_spare_columns_that_leave_no_doubt(self):
        root = self.root(*csv(), input=CLEAN.encode())
        for rows in (
            f"{ALICE},100\n{BOB},255\n",
            f"{ALICE},100,early\n{BOB},255\n",
            f"{ALICE},100,731\n{BOB},255,7\n",
            f'{ALICE},"100",000\n{BOB},255,\n',
        ):
            text = f"address,amount,note\n{rows}".encode()
            self.assertEqual(self.root(*csv(), "--columns", "address,amount", input=text), root)

    def test_a_last_row_of_totals(self):
        names = csv("string,uint256")
        for label in ("Total", "TOTAL:", "Grand total"):
            self.fails(
                2, "line 3: the last row looks like a total", "root", *names, input=f"a,1\nb,2\n{label},3".encode()
            )
        self.assertEqual(self.root(*names, input=b'a,1\n"Total",3\n'), self.root(*names, input=b"Total,3\na,1\n"))

    def test_a_lone_carriage_return_and_a_late_byte_order_mark(self):
        for reading in (
            ["--input", "lines"],
            ["--input", "lines", "--sort-leaves"],
            [*csv("string")[2:], "--no-header"],
        ):
            for text, message in [
                ("a\rb\n", "line 1: a lone carriage return"),
                ("a\r\nb\rc", "line 2: a lone carriage return"),
                ("a\n\ufeffb\n", "line 2, column 1: a byte-order mark"),
                ("\ufeff\ufeffa\n", "line 1, column 1: a byte-order mark"),
            ]:
                with self.subTest([reading, text]):
                    self.fails(2, message, "root", "--scheme", "plain", *reading, input=text.encode())
        self.fails(2, "line 1, column 2: a byte-order", "root", "--input", "lines", input="é\ufeffb".encode())
        self.call("root", *csv("string"), "--no-header", input='"a\rb"\n"\ufeffc"\n'.encode())

    def test_what_the_first_release_recorded_of_such_lists_still_checks(self):
        stored = json.loads((PROJECT / "data/stored/doubtful-lists.json").read_text())
        self.assertEqual(len(stored), 10)
        for case in stored:
            with self.subTest(case["content"][:40]):
                self.write("list", case["content"])
                check = ["root", *case["options"], "--check", self.write("saved", case["saved"])]
                self.assertEqual(self.output(*check), "list: OK\n")
                self.write("list", case["content"].replace("2", "3"))
                self.assertEqual(self.output(*check, status=1), "list: FAILED\n")


class Chunks(CommandTest):
    def test_hex_text_is_not_taken_as_raw_digests(self):
        prefixed = "\ufeff" + "".join(f"0x{line}\r\n" for line in HEX_DIGESTS.split())
        for text in (HEX_DIGESTS, HEX_DIGESTS * 100, HEX_DIGESTS[:64], prefixed, json.dumps(HEX_DIGESTS.split())):
            self.write("list", text)
            for words in (
                ["root", "--scheme", "rfc6962", "list"],
                ["root", "--scheme", "winterfell", "list"],
                ["root", "--scheme", "plain", "--matrix", "list:32"],
                ["prove", "--index", 0],
                ["prove", "--all"],
            ):
                with self.subTest([text[:70], words]):
                    self.fails(2, "--input hex", *words, "--prehashed", input=text.encode())
        self.assertEqual(
            self.prove("--prehashed", "--input=chunks", "--index=0", input=HEX_DIGESTS.encode())["leaf_count"], 65
        )

    def test_looking_at_raw_digests_loses_none(self):
        for count in (0, 1, 2047, 2048, 2049, 9000):
            digests = b"".join(number.to_bytes(32, "little") for number in range(count))
            root = self.root("--prehashed", "--input", "chunks", input=digests)
            self.assertEqual(self.root("--prehashed", input=digests), root)
            self.assertEqual(self.root("--prehashed", self.write("digests", digests)), root)

    def test_sorted_pairs_need_an_input(self):
        rules = ["--scheme", "plain", "--sort-pairs"]
        self.write("list", f"{ALICE}\n{BOB}\n")
        for command in (["root"], ["prove", "--index", 0], ["root", "--leaf-size", 43]):
            self.fails(2, "needs --input", *command, *rules, "list")
        self.assertEqual(
            self.root(*rules, "--matrix", "list:43"), self.root(*rules, "--input", "chunks", "--leaf-size", 43, "list")
        )
