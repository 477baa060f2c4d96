// OpenZeppelin's own library loads our dumps and verifies our proofs. MERKLIZE names the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { env } from "node:process";
import { after, test } from "node:test";

import { SimpleMerkleTree, StandardMerkleTree } from "@openzeppelin/merkle-tree";
import { AbiCoder, keccak256 } from "ethers";
import { StandardMerkleTree as EarlierTree } from "merkle-tree-1.0.7";

const folder = mkdtempSync(join(tmpdir(), "merklize-"));
after(() => rmSync(folder, { recursive: true }));

const hex = (seed, bytes) => "0x" + createHash("shake256", { outputLength: bytes }).update(`${seed}`).digest("hex");
const sizes = Array.from({ length: 32 }, (_, i) => i + 1);
const types = ["address", "bool", "string", "bytes", ...sizes.flatMap((n) => [`bytes${n}`, `uint${8 * n}`, `int${8 * n}`])];

/** The first two rows hold each integer's extremes. */
function makeRow(row) {
  const integers = (n) => {
    const half = 1n << BigInt(8 * n - 1);
    const unsigned = [0n, 2n * half - 1n][row] ?? BigInt(hex([row, n], n));
    return [hex([n, row], n), `${unsigned}`, `${unsigned - half}`];
  };
  const text = ["", ' a "quoted", naïve\nline; 🌳 ', "0x12"][row % 3] + "x".repeat(row * 7);
  return [hex(row, 20), row % 2 === 0, text, row === 0 ? "0x" : hex(row, row * 9), ...sizes.flatMap(integers)];
}

function compare(Tree, theirs, options, input, leafOf) {
  const run = (...words) => execFileSync(env.MERKLIZE, [...words, "--scheme=openzeppelin", ...options], { input, encoding: "utf8" });
  const dumpPath = join(folder, "tree.json");
  assert.equal("0x" + run("root", "--dump", dumpPath).slice(0, 64), theirs.root);
  const dump = JSON.parse(readFileSync(dumpPath, "utf8"));
  assert.deepEqual(dump, JSON.parse(JSON.stringify(theirs.dump())));
  const ours = Tree.load(dump);
  ours.validate();

  const prefixed = (digests) => digests.map((digest) => "0x" + digest);
  const proofs = run("prove", "--all").trim().split("\n").map(JSON.parse);
  assert.equal(proofs.length, dump.values.length);
  proofs.forEach((proof, index) => assert.ok(ours.verify(dump.values[index].value, prefixed(proof.siblings))));

  const indices = [...proofs.keys()].filter((index) => index % 3 !== 1);
  const multi = JSON.parse(run("prove", `--index=${indices}`));
  const leaves = multi.indices.map((position) => dump.values.find((entry) => entry.treeIndex === dump.tree.length - 1 - position).value);
  const multiproof = { leaves, proof: prefixed(multi.siblings), proofFlags: multi.proof_flags };
  assert.ok(ours.verifyMultiProof(multiproof));
  assert.deepEqual(multiproof, theirs.getMultiProof(indices));

  const pasted = run("prove", `--index=${indices}`, "--solidity").trim().split("\n").map(JSON.parse);
  assert.deepEqual(pasted, indices.length === 1 ? [multiproof.proof] : [multiproof.proof, multiproof.proofFlags, leaves.map(leafOf)]);
}

// Releases before 1.0.8 encode with ethers 5, and a front end that reads a dump often does so with ethers 6.
test("every spelling of every type is dumped so that each library encodes it as we do", () => {
  const address = "5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";
  const spellings = {
    address: [`0x${address}`, `0X${address.toUpperCase()}`, ` 0x${address.toLowerCase()} `],
    bool: ["false", "FALSE", "True"],
    string: ["false", "0x12", "007", " 🌳 ", '""'],
    bytes: ["0x", "0X", "0XaB"],
    bytes2: ["0x0000", "0XABcd"],
    uint256: ["0", "00", "010", "0xF", "0X0fF", `${2n ** 256n - 1n}`],
    int16: ["-0", "-007", "-32768", "0x7FFF", "0x0"],
  };
  for (const [type, cells] of Object.entries(spellings)) {
    const dumpPath = join(folder, `${type}.json`);
    const words = ["root", "--scheme=openzeppelin", "--input=csv", "--no-header", `--types=${type}`, "--dump", dumpPath];
    execFileSync(env.MERKLIZE, words, { input: cells.join("\n") });
    const dump = JSON.parse(readFileSync(dumpPath, "utf8"));
    assert.equal(dump.values.length, cells.length);
    for (const Tree of [StandardMerkleTree, EarlierTree]) Tree.load(dump).validate();
    for (const { value, treeIndex } of dump.values) {
      assert.equal(keccak256(keccak256(AbiCoder.defaultAbiCoder().encode([type], value))), dump.tree[treeIndex], `${type} ${value}`);
    }
  }
});

for (const count of [1, 2, 5, 13]) {
  for (const sortLeaves of [true, false]) {
    const order = sortLeaves ? [] : ["--keep-order"];

    test(`a standard tree of ${count} rows of every type, ${sortLeaves ? "sorted" : "in order"}`, () => {
      const rows = Array.from({ length: count }, (_, row) => makeRow(row));
      const csv = rows.map((row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(",")).join("\n");
      const theirs = StandardMerkleTree.of(rows, types, { sortLeaves });
      compare(StandardMerkleTree, theirs, ["--input=csv", `--types=${types}`, ...order], csv, (row) => theirs.leafHash(row));
    });

    test(`a simple tree of ${count} digests, ${sortLeaves ? "sorted" : "in order"}`, () => {
      const digests = Array.from({ length: count }, (_, row) => hex(row, 32));
      const theirs = SimpleMerkleTree.of(digests, { sortLeaves });
      compare(SimpleMerkleTree, theirs, ["--prehashed", "--input=hex", ...order], digests.join("\n"), (digest) => digest);
    });
  }
}
