"""Typed lists as airdrops publish them: packed, with spare columns, with decimal amounts, and with repeats."""

import json

from airdrop import ADDRESSES, AMOUNT, JS, OZ, PATH, ROOT, ROWS, WHO, table
from support import CommandTest, csv

HEADER = ["address", "amount"]
FIVE = [*OZ, "--input", "csv"]


def words_of(*numbers):
    return "0x" + "".join(f"{number:064x}" for number in numbers)


class Tables(CommandTest):
    def test_trees_of_merkletreejs(self):
        """The roots are from merkletreejs 0.6.0 with ethers 6.17.0."""
        for options, text, root in [
            (
                "--sort-leaves --packed --types address,uint256",
                table(ROWS[:4], HEADER),
                "2948b3100615a5c268a006471bcee8391c0fa82fc2432b88004983b3a4ec45ed",
            ),
            (
                "--sort-leaves --packed --types uint256,address,uint256",
                table(([i, *row] for i, row in enumerate(ROWS)), ["index", *HEADER]),
                "79bf3f74cec83882de16a609b7f68927897fb6cc2c487673c90364e89478f6d2",
            ),
            (
                "--packed --types address",
                table(zip(ADDRESSES)),
                "7e747b9a4e3645d1d9970b44128b6caabb61983fe1763f02eec6948fcd1bdde3",
            ),
            (
                "--sort-leaves --types address,uint256",
                table(ROWS, HEADER),
                "a207a7c0e56eccd4d07e95e3034284b836d20ce78006c72e6a4f59a4804cf858",
            ),
        ]:
            self.assertEqual(self.root(*JS, "--input", "csv", *options.split(), input=text), root)
        short = table(zip([ADDRESSES[0][:-2], *ADDRESSES[1:]]))
        self.fails(2, "line 1, column 1", "root", *JS, "--input", "csv", "--packed", "--types", "address", input=short)

    def test_packed_values_have_no_padding(self):
        typed = ["--packed", "--types", "int16,bool,string,bytes2,uint8"]
        words = ["--scheme", "counted", "--input", "csv", *typed, self.write("list", "-2,true,é,0x0102,255")]
        self.assertEqual(self.prove(*words, "--index", 0)["leaves"], ["fffe01c3a90102ff"])
        verify = ["verify", "--root", self.root(*words), "proof.json"]
        self.assertEqual(self.output(*verify, *typed), 'valid: leaf 0 of 1: -2, true, "é", 0x0102, 255\n')
        for other in ("int16,bool", "address", "bool,bytes"):
            self.fails(1, "not about such values", *verify, "--packed", "--types", other)

    def test_columns_by_number(self):
        rows = [[to, number, wei] for number, (to, wei) in enumerate(ROWS, 1)]
        picked = [*FIVE, "--columns", "1,3"]
        self.assertEqual(self.root(*picked, "--no-header", input=table(rows)), ROOT)
        for text in (table(rows), table(rows, ["address", "#", "amount"]), table(rows).replace(b",", b";")):
            self.assertEqual(self.root(*picked, input=text), ROOT)
        self.assertEqual(self.root(*FIVE, "--columns", "2,1", input=table([wei, to, ""] for to, wei in ROWS)), ROOT)
        self.fails(2, "line 1, column 4", "root", *FIVE, "--columns", "1,4", input=table(rows))
        self.fails(2, "line 6, column 4", "root", *picked, input=table([*rows, [WHO, 6, 1, 500]]))
        self.call(
            "root",
            "--check",
            self.write("saved", self.output("root", "--json", *picked, self.write("list", table(rows)))),
        )

    def test_columns_whose_names_are_numbers(self):
        words = [*csv("uint8,uint16"), "--columns", "1,2", self.write("list", "2,1\n7,8\n")]
        self.fails(2, "pass --header or --no-header", "root", *words)
        record = json.loads(self.output("root", "--json", *words, "--header"))
        del record["reading"]["numbered"]
        record["root"] = self.root(*csv("uint8,uint16"), input=b"8,7")
        self.call("root", "--check", self.write("saved", json.dumps(record)))

    def test_decimal_amounts(self):
        amounts = ["100.0", "0.25", "12.000000000000000001", "7"]
        words = [*csv("address,uint256:18"), self.write("list", table(zip(ADDRESSES, amounts), HEADER))]
        root = self.root(*words, "--dump", "tree.json")
        self.assertEqual(root, "eb21e875d02e5b91ae9d8e62d98e8db8f7bdc7f28231623f7a57e0aa11b13fd3")
        self.assertEqual(self.root(*OZ, "--input", "json", "tree.json"), root)
        proofs = self.call("prove", *words, "--all").stdout
        shown = self.output("verify", *OZ[:3], "address,uint256:18", "--root", root, input=proofs)
        self.assertEqual([line.split()[-1] for line in shown.splitlines()], ["100", *amounts[1:]])
        self.assertEqual(
            self.root(*csv("int16:2"), input=b"-327.68\n0.5"), self.root(*csv("int16"), input=b"-32768\n50")
        )

    def test_an_amount_is_never_rounded_or_guessed(self):
        for amount, cause in [
            ("0.001", "3 decimal places"),
            ("655.36", "out of range"),
            ("-0.5", "negative"),
            ("1e2", "scientific"),
            *((wrong, "not a decimal amount") for wrong in ("0x10", '"1,5"', "1.", ".5", "1.2.3", "1 000")),
        ]:
            self.fails(2, cause, "root", *csv("uint16:2"), input=amount.encode())
        self.fails(2, "uint256:18", "root", *csv("uint256"), input=b"1.5")

    def test_rows_that_are_encoded_already(self):
        arrays = zip(ADDRESSES, ([1, 2, 3], [], [40]))
        text = "\n".join(words_of(int(to, 16), 64, len(array), *array) for to, array in arrays)
        words = ["--scheme", "openzeppelin", "--input", "hex"]
        self.assertEqual(
            self.root(*words, input=text.encode()), "aa79454900982aef3f5ba078e125ef4da78578906a966a6ce43cd3e311dd1722"
        )
        self.fails(2, "line 1: abi.encode gives whole words", "root", *words, input=table(zip(ADDRESSES)))

    def test_repeated_addresses_get_a_warning(self):
        self.write("list", table([*ROWS[:3], ROWS[0], [ADDRESSES[1].lower(), 5]], HEADER))
        done = self.call("root", "--json", *FIVE, "list")
        self.assertIn(b"443b2d3dba867e53f20de7af7dfa110e2a1d8b9d1b8c126a2b44c0a12b55105f", done.stdout)
        self.assertIn(b"lines 5 and 6 repeat the addresses of lines 2 and 3", done.stderr)
        self.assertNotIn(b"warning", self.call("root", "--check", self.write("saved", done.stdout)).stderr)
        pairs = table([WHO, other] for other in ADDRESSES)
        self.assertEqual(self.call("root", *csv("address,address"), input=pairs).stderr, b"")

    def test_many_repeats_get_one_line(self):
        text = table([f"0x{number % 3000:040x}"] for number in range(3050))
        warning = self.call("root", "--scheme", "plain", *csv("address")[2:], input=text).stderr.decode()
        self.assertRegex(
            warning, r"^merklize: warning: lines 3001, .* of lines 1, .* and there are 40 more repeats.*\n$"
        )

    def test_find(self):
        words = ["prove", *FIVE, self.write("list", table(ROWS, HEADER))]
        for value in (WHO, WHO.lower(), AMOUNT, hex(AMOUNT)):
            self.assertEqual(json.loads(self.output(*words, "--find", value, "--solidity")), PATH)
        several = self.output(*words, "--find", WHO, "--find", ROWS[0][1], "--index", 4)
        self.assertEqual(several, self.output(*words, "--index", "0,2,4"))
        self.fails(2, "no row has", *words, "--find", WHO, "--find", "0x" + "11" * 20)
        self.fails(2, "checksum", *words, "--find", WHO.replace("E", "e", 1))
        self.fails(2, "a value of one of --types", *words, "--find", "alice")
        self.write("list", table([*ROWS, ROWS[2]]))
        self.assertEqual(self.output(*words, "--find", WHO), self.output(*words, "--index", "2,5"))

    def test_ranges(self):
        words = ["prove", "--leaf-size", 1, self.write("data", bytes(range(30)))]
        self.assertEqual(self.prove(*words[1:], "--index", "3,10-13,12-12")["indices"], [3, 10, 11, 12, 13])
        self.fails(2, "no leaf 30", *words, "--index", "28-30")
        self.fails(2, "prove fewer leaves", *words, "--index", f"0-{2**64 - 1}")
