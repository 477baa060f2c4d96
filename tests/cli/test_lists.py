"""Lines, hex and CSV, as people save them."""

import hashlib
import json

from support import ALICE, BOB, CommandTest, csv

CLEAN = f"{ALICE},100\n{BOB},255\n"


class Lists(CommandTest):
    def leaves(self, kind, text):
        proofs = self.output("prove", "--all", "--input", kind, input=text.encode())
        return [bytes.fromhex(json.loads(line)["leaves"][0]) for line in proofs.splitlines()]

    def values(self, types, text, *options):
        self.call("root", *csv(types), *options, "--dump", "tree.json", input=text.encode())
        return [entry["value"] for entry in json.loads((self.folder / "tree.json").read_text())["values"]]

    def test_lines(self):
        for text in ("a\n\n b \n", "\ufeffa\r\n\r\n b ", "a\r\r b \r\r\r", "a\n\r\n b \n\n"):
            self.assertEqual(self.leaves("lines", text), [b"a", b"", b" b "])
        self.fails(2, "line 2, column 3: byte 0xe9", "root", "--input", "lines", input="a\nçb".encode() + b"\xe9")
        for encoding in ("utf-16", "utf-16-le"):
            self.fails(2, "save the file as UTF-8", "root", "--input", "lines", input="ab\n".encode(encoding))

    def test_a_line_end_across_a_block_of_the_reader(self):
        for length in range(65533, 65538):
            self.assertEqual(self.leaves("lines", "x" * length + "\r\ny"), [b"x" * length, b"y"])

    def test_hex_is_never_guessed(self):
        self.assertEqual(self.leaves("lines", "abcd"), [b"abcd"])
        self.assertEqual(self.leaves("hex", "\ufeffabcd\n\n 0XABCD\t\r\n0x\n  \n"), [b"\xab\xcd", b"\xab\xcd", b""])
        self.fails(2, "odd number", "root", "--input", "hex", input=b"abc")
        self.fails(2, 'line 2, column 4: "0x1g" is not a leaf in hex', "root", "--input", "hex", input=b"00\n0x1g")
        self.fails(2, "line 1: a prehashed leaf", "root", "--input", "hex", "--prehashed", input=b"00" * 31)

    def test_rfc6962_by_its_definition(self):
        a, b = (hashlib.sha256(b"\0" + entry).digest() for entry in (b"a", b"b"))
        root = self.root("--scheme", "rfc6962", "--input", "lines", input=b"a\nb\n")
        self.assertEqual(root, hashlib.sha256(b"\1" + a + b).hexdigest())

    def test_every_way_of_saving_a_csv_gives_one_root(self):
        root = self.root(*csv(), input=CLEAN.encode())
        for text in (
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            "\ufeff" + CLEAN.strip(),
            f'\n,\n{ALICE},100\n\n , \n"",""\n{BOB},255\n,,\n',
            CLEAN.replace(",", ";"),
            CLEAN.replace(",", "\t"),
            f'"{ALICE}","100"\n "{BOB}" , " 255 "\n',
            f" {ALICE}\u00a0,\t100 \n{BOB},255",
            "address,amount\n" + CLEAN,
            '"Main wallet";"Amount (wei)"\n' + CLEAN.replace(",", ";"),
            CLEAN.replace("\n", ",,\n"),
            "sep=;\r\n" + CLEAN.replace(",", ";"),
            "\ufeffsep=,\naddress,Round 2\n" + CLEAN,
            CLEAN.lower(),
            CLEAN.upper(),
            f"{ALICE},0100\n{BOB},0xFF\n",
        ):
            with self.subTest(text):
                self.assertEqual(self.root(*csv(), input=text.encode()), root)
        wrapped = '"Wallet, main";"Amount\n(wei)"\n' + CLEAN.replace(",", ";")
        self.assertEqual(self.root(*csv(), "--header", input=wrapped.encode()), root)
        named = f'note;AMOUNT; Address \n"a;b";100;{ALICE}\n;255;{BOB}\n'
        self.assertEqual(self.root(*csv(), "--columns", "address, amount", input=named.encode()), root)

    def test_a_skipped_header_is_announced(self):
        self.assertIn(
            b'skipped line 1 as a header: "to", "value"',
            self.call("root", *csv(), input=f"to,value\n{CLEAN}".encode()).stderr,
        )
        self.assertEqual(self.call("root", *csv(), input=CLEAN.encode()).stderr, b"")
        self.fails(2, "line 1, column 1", "root", *csv(), "--no-header", input=f"to,wei\n{CLEAN}".encode())

    def test_damage_gets_its_line_column_and_cause(self):
        for row, message in {
            f"{BOB[:-1]},1": "column 1: " + f'"{BOB[:-1]}" is not a valid address: it has 39 hex digits',
            f"{BOB[2:]},1": "does not start with 0x",
            f"{BOB.replace('f', 'F', 1)},1": "EIP-55",
            f"{BOB},1.2E+18": "column 2: " + '"1.2E+18" is not a valid uint256: it is in scientific notation',
            f"{BOB},1.5": "fraction",
            f'{BOB},"1,000"': "separators",
            f"{BOB},1,000": "column 3: the row has 3 cells",
            f"{BOB},-1": "negative",
            f"{BOB},{2**256}": "out of range",
            f"{BOB},{'9' * 200}": "out of range",
            f"{BOB},": "column 2: the cell is empty",
            ",355": "column 1: the cell is empty",
            f"{BOB}": "column 2: the row ends",
            "Total,355": '"Total" is not a valid address',
            f'{BOB},"1': "never closed",
            f'{BOB},1"': "stray quote",
        }.items():
            with self.subTest(row):
                self.fails(2, "line 3, column", "root", *csv(), input=(CLEAN + row).encode())
                self.fails(2, message, "root", *csv(), input=(CLEAN + row).encode())

    def test_a_title_or_a_damaged_first_row_is_no_header(self):
        for first in (
            "Airdrop",
            "Airdrop,",
            "Airdrop\naddress,amount",
            f"{BOB[:-2]},x",
            "nobody,5",
            "nobody,-",
            "nobody,+x",
            "#REF!,#REF!",
            "vitalik.eth,$1k",
            f"O{BOB[1:]},many",
        ):
            with self.subTest(first):
                self.fails(2, "line 1, column", "root", *csv(), input=f"{first}\n{CLEAN}".encode())
        self.fails(2, "line 1, column 1", "root", *csv("address"), input=f"{BOB[2:]}\n{ALICE}\n".encode())

    def test_a_damaged_amount_beside_a_name_is_no_header(self):
        names = csv("string,uint256")
        for amount in ("#N/A", "#DIV/0!", "#ЗНАЧ!", "$1k", "NaN", "n/a", "NULL"):
            self.fails(2, f'line 1, column 2: "{amount}"', "root", *names, input=f"alice,{amount}\nbob,7\n".encode())
        for header in ("name,#", "name,# of tokens", "name,Round 2"):
            self.assertEqual(self.values("string,uint256", f"{header}\nbob,7\n", "--header"), [["bob", "7"]])
        self.assertEqual(self.values("string", "name\nbob\n", "--header"), [["bob"]])
        self.fails(2, "is a header, pass --header", "root", *csv(), input=f"Address,2024 amount\n{CLEAN}".encode())

    def test_a_string_cannot_swallow_the_delimiter(self):
        for types, text in [
            ("string,uint256", "alice;12,50\r\nbob;7,25\r\n"),
            ("string,uint256", "alice\t1,000\n"),
            ("string,uint256", "1;alice;12,50\n"),
            ("uint256,string", "12,50;alice\n"),
        ]:
            self.fails(2, "text or a delimiter", "root", *csv(types), input=text.encode())
        self.fails(2, "text or a delimiter", "root", *csv("string"), "--no-header", input=b"alice\t\n")
        for text, name in [('"a;b",5', "a;b"), ("a, b;5", "a, b"), ("a;b\t5", "a;b"), ("a,\t5", "a")]:
            self.assertEqual(self.values("string,uint256", text), [[name, "5"]])

    def test_a_stray_delimiter_cannot_shift_cells_into_a_blank_column(self):
        shifted = f"{BOB},1,000,\n"
        columns = ["--columns", "to,wei"]
        self.fails(2, "line 2, column 4", "root", *csv(), *columns, input=f"to,wei,note\n{shifted}".encode())
        shifted = f"{BOB},12,5,\n"
        for text in (f"{ALICE},5,\n{shifted}", f"{shifted}{ALICE},5,\n"):
            self.fails(2, "but the first has", "root", *csv("address,uint256,string"), input=text.encode())

    def test_a_number_with_something_before_it_is_no_header(self):
        for first in ("$5", "\u200b5", "\ufeff\ufeff5", ".5"):
            self.fails(2, "line 1, column 1", "root", *csv("uint256"), input=f"{first}\n6\n".encode())

    def test_a_leaf_that_could_pass_for_a_sorted_pair(self):
        rules = ["root", "--scheme", "plain", "--sort-pairs"]
        for reading in (["--input", "lines"], ["--input", "lines", "--sort-leaves"]):
            self.call(*rules, *reading, input=b"a\n" + b"x" * 64)
            self.fails(2, "inner node", *rules, *reading, input=b"a\nb\n" + b"x" * 64)
        chunks, half = ["--input", "chunks"], bytes(12) + b"x" * 20
        self.call(*rules, *chunks, "--leaf-size", 64, input=half * (3 << 17))
        for leaf in (half + bytes(11) + b"x" * 21, b"x" + half[1:] + half):
            self.fails(2, "inner node", *rules, *chunks, "--leaf-size", 64, input=half * ((3 << 17) - 2) + leaf)
            self.fails(2, "inner node", *rules, *chunks, input=bytes(3 << 22) + leaf)

    def test_names_in_any_script_and_case(self):
        text = f"Адрес,\tСумма\n{CLEAN}".encode()
        root = self.root(*csv(), input=CLEAN.encode())
        self.assertEqual(self.root(*csv(), "--columns", "адрес,СУММА", input=text), root)
        self.assertEqual(self.root(*csv(), "--header", input=text), root)

    def test_columns_must_be_there_once(self):
        self.fails(2, 'no column "b"', "root", *csv(), "--columns", "a,b", input=f"a,c\n{CLEAN}".encode())
        self.fails(2, "second column", "root", *csv(), "--columns", "a,b", input=f"a,b,B\n{CLEAN}".encode())

    def test_strings_are_kept_as_they_are(self):
        text = f'{ALICE}, a b \n{BOB},\n{BOB},"x,""y""\nz"\n'
        self.assertEqual([row[1] for row in self.values("address,string", text)], [" a b ", "", 'x,"y"\nz'])
        self.assertEqual(self.values("string", '"a;"\n\n""\nb;c', "--no-header"), [["a;"], [""], ["b;c"]])
        self.fails(2, "text or a delimiter", "root", *csv("string"), "--header", input=b"name;amount\nalice;1\n")
        self.assertEqual(self.values("string,bool", "a,b;TRUE\n"), [["a,b", True]])
        self.fails(2, "more than one of comma", "root", *csv("string,string"), "--no-header", input=b"a,b;c\n")
        self.fails(2, "could be a blank row", "root", *csv("string,string"), "--no-header", input=b"a,b\n,\n")

    def test_the_range_of_each_type(self):
        for kind, good, bad in [
            ("int8", "-128", "-129"),
            ("int8", "127", "128"),
            ("uint8", "255", "0x100"),
            ("uint8", "0", "256"),
            ("uint64", str(2**64 - 1), str(2**64)),
            ("int64", str(2**63 - 1), str(2**63)),
            ("int256", str(-(2**255)), str(2**255)),
            ("bool", "False", "0"),
            ("bytes2", "0x0001", "0x01"),
            ("bytes", "0x", "0x1"),
        ]:
            self.call("root", *csv(kind), "--no-header", input=good.encode())
            self.fails(2, f"not a valid {kind}", "root", *csv(kind), "--no-header", input=bad.encode())

    def encodes(self, types, rows, leaves):
        rules = ["--scheme", "plain", "--input"]
        expected = self.root(*rules, "hex", input="\n".join(leaf.hex() for leaf in leaves).encode())
        words = [*rules, "csv", "--types", types, "--no-header"]
        self.assertEqual(self.root(*words, input="\n".join(rows).encode()), expected)

    def test_integers_of_every_length(self):
        edges = [
            base**power + step for base, most in ((2, 255), (10, 77)) for power in range(most) for step in (-1, 0)
        ]
        signed = edges + [-edge for edge in edges]
        for kind, spell, numbers in [
            ("int256", str, signed),
            ("int256", lambda number: f"{number:090}", signed),
            ("uint256", hex, edges),
            ("int256:3", lambda number: "-" * (number < 0) + "%d.%03d" % divmod(abs(number), 1000), signed),
        ]:
            self.encodes(kind, map(spell, numbers), [number.to_bytes(32, "big", signed=True) for number in numbers])
        for places in (1, 18, 36, 37, 38, 39, 75):
            scaled = [(number * 10**places).to_bytes(32, "big", signed=True) for number in (9, -9, 0)]
            self.encodes(f"int256:{places}", ["9", "-9.0", "-0"], scaled)
        for bits in (56, 64, 72, 120, 128, 136):
            self.encodes(f"int{bits}", [str(-(2 ** (bits - 1)))], [(2**256 - 2 ** (bits - 1)).to_bytes(32, "big")])
            for kind, bad in [("int", -(2 ** (bits - 1)) - 1), ("int", 2 ** (bits - 1)), ("uint", hex(2**bits))]:
                self.fails(2, "out of range", "root", *csv(f"{kind}{bits}"), "--no-header", input=str(bad).encode())

    def test_a_row_keeps_nothing_of_a_longer_one_before_it(self):
        strings = ["x" * length for length in (70, 33, 32, 1, 0, 64, 31)]
        heads = [b"".join(word.to_bytes(32, "big") for word in (7, 64, len(text))) for text in strings]
        tails = [text.encode() + bytes(-len(text) % 32) for text in strings]
        self.encodes("uint8,string", [f"7,{text}" for text in strings], map(bytes.__add__, heads, tails))

    def test_verify_shows_the_values_and_claims_no_position(self):
        types = "address,int16,string,bytes,bool"
        self.write("list.csv", f'{ALICE.lower()},-3,"say ""hi""\n",0xAB,true\n{BOB},4,,0x,false\n')
        verify = [
            "verify",
            "--scheme",
            "openzeppelin",
            "--root",
            "0x" + self.root(*csv(types), "list.csv"),
            "proof.json",
        ]
        self.prove(*csv(types), "--index", 0, "list.csv")
        self.assertEqual(
            self.output(*verify, "--types", types), f'valid: member: {ALICE}, -3, "say \\"hi\\"\\n", 0xab, true\n'
        )
        self.fails(1, "not an ABI encoding", *verify, "--types", "address,uint16,string,bytes,bool")
        self.call(*verify, *csv(types)[2:], "--file", "list.csv")
        self.fails(1, "is not in", *verify, *csv(types)[2:], "--file", self.write("other.csv", f"{BOB},4,,0x,false"))

    def test_sorted_prehashed_leaves_may_be_inner_nodes(self):
        rules = ["--scheme", "plain", "--sort-pairs", "--prehashed"]
        reading = ["--input", "chunks", self.write("digests", bytes(range(96)))]
        self.prove(*rules, "--index", 1, *reading)
        verdict = self.output("verify", *rules, "--leaves", 3, "--root", self.root(*rules, *reading), "proof.json")
        self.assertEqual(verdict, f"valid: leaf or inner node: 0x{bytes(range(32, 64)).hex()}\n")

    def test_all_gives_each_leafs_own_proof_in_the_order_of_the_input(self):
        self.write("list.csv", "".join(f"{ALICE},{amount}\n" for amount in range(7)))
        for rules in (
            csv(),
            ["--scheme", "plain", "--sort-leaves", "--input", "lines"],
            ["--scheme", "plonky3", "--leaf-size", 45],
        ):
            proofs = self.output("prove", *rules, "--all", "list.csv").splitlines(keepends=True)
            self.assertEqual(proofs, [self.output("prove", *rules, "--index", index, "list.csv") for index in range(7)])
        siblings = self.prove(*csv(), "--index", 2, "list.csv")["siblings"]
        self.assertEqual(
            json.loads(self.output("prove", *csv(), "--index", 2, "--solidity", "list.csv")),
            ["0x" + s for s in siblings],
        )
