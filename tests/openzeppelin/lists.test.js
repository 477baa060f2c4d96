// Lists and paths as OpenZeppelin's library, merkletreejs and ethers make them. MERKLIZE names the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { env } from "node:process";
import { test } from "node:test";

import { SimpleMerkleTree, StandardMerkleTree } from "@openzeppelin/merkle-tree";
import { AbiCoder, dataSlice, formatUnits, getAddress, id, keccak256, solidityPacked } from "ethers";
import { MerkleTree } from "merkletreejs";

const run = (words, input) => execFileSync(env.MERKLIZE, words, { input, encoding: "utf8", stdio: "pipe" });
const rootOf = (words, input) => "0x" + run(["root", ...words], input).slice(0, 64);
const json = JSON.stringify;
const encode = (types, row) => AbiCoder.defaultAbiCoder().encode(types, row);
const oz = "--scheme=openzeppelin";
const types = ["address", "uint256"];
const typed = [oz, `--types=${types}`];

for (const count of [1, 4, 13]) {
  const rows = Array.from({ length: count }, (_, i) => [getAddress(dataSlice(id(`to ${i}`), 12)), `${BigInt(id(`wei ${i}`)) >> 170n}`]);
  const tree = StandardMerkleTree.of(rows, types);
  const last = rows.at(-1);

  test(`${count} rows in every form give the standard root`, () => {
    for (const [options, text] of [
      [["--input=json"], json(rows, null, 2)],
      [["--input=json"], `[${rows.map(([to, wei]) => `["${to}", ${wei}]`)}]`],
      [["--input=json"], json(Object.fromEntries(rows))],
      [["--input=json"], json(tree.dump())],
      [["--input=json", "--columns=to,wei"], json(rows.map(([to, wei]) => ({ wei, note: [1], to })))],
      [["--input=csv", "--columns=3,1"], rows.map(([to, wei]) => `${wei},spare,${to}`).join("\n")],
    ]) {
      assert.equal(rootOf([...typed, ...options], text), tree.root, text);
    }
    for (const places of [6, 18]) {
      const text = rows.map(([to, wei]) => `${to},${formatUnits(wei, places)}`).join("\n");
      assert.equal(rootOf([oz, "--input=csv", `--types=address,uint256:${places}`], text), tree.root);
    }
  });

  test(`dumps of ${count} leaves, simple or unsorted, are checked`, () => {
    for (const [sortLeaves, order] of [[true, []], [false, ["--keep-order"]]]) {
      const standard = StandardMerkleTree.of([...rows, last], types, { sortLeaves });
      assert.equal(rootOf([...typed, "--input=json", ...order], json(standard.dump())), standard.root);
      const simple = SimpleMerkleTree.of(rows.map(([to]) => id(to)), { sortLeaves });
      assert.equal(rootOf([oz, "--prehashed", "--input=json", "--types=bytes32", ...order], json(simple.dump())), simple.root);
    }
  });

  test(`${count} rows of arrays, encoded by ethers`, () => {
    const nested = ["address", "uint256[]"];
    const values = rows.map(([to, wei], i) => [to, Array(i).fill(wei)]);
    assert.equal(rootOf([oz, "--input=hex"], values.map((row) => encode(nested, row)).join("\n")), StandardMerkleTree.of(values, nested).root);
  });

  test(`a claim among ${count} is found, and the library's path verifies`, () => {
    const path = tree.getProof(last);
    assert.deepEqual(JSON.parse(run(["prove", ...typed, "--input=json", "--find", last[0], "--solidity"], json(tree.dump()))), path);
    const verify = (values) => run(["verify", ...typed, "--root", tree.root, `--values=${values}`], json(path));
    assert.equal(verify(last), `valid: member: ${last.join(", ")}\n`);
    assert.throws(() => verify([last[0], 1]), { status: 1 });
  });

  for (const [names, values, isPacked] of [
    [["address"], rows.map(([to]) => [to]), true],
    [["uint256", ...types], rows.map((row, i) => [i, ...row]), true],
    [["int24", "string", "bool", "bytes3", "uint96"], rows.map(([to, wei], i) => [-i, "é".repeat(i + 1), i % 2 === 0, to.slice(0, 8), wei]), true],
    [types, rows, false],
  ]) {
    test(`merkletreejs over ${count} rows of ${names}, ${isPacked ? "packed" : "padded"}`, () => {
      const leaves = values.map((row) => keccak256((isPacked ? solidityPacked : encode)(names, row)));
      const rules = ["--scheme=plain", "--hash=keccak256", "--sort-pairs", `--types=${names}`, ...(isPacked ? ["--packed"] : [])];
      for (const sortLeaves of [true, false]) {
        const theirs = new MerkleTree(leaves, keccak256, { sortPairs: true, sortLeaves });
        const list = [...rules, "--input=json", ...(sortLeaves ? ["--sort-leaves"] : [])];
        assert.equal(rootOf(list, json(values)), theirs.getHexRoot());
        const path = theirs.getHexProof(leaves.at(-1));
        assert.deepEqual(JSON.parse(run(["prove", ...list, `--index=${count - 1}`, "--solidity"], json(values))), path);
        for (const size of [[], [`--leaves=${count}`]]) {
          assert.match(run(["verify", ...rules, ...size, "--root", theirs.getHexRoot(), `--values=${values.at(-1)}`], json(path)), /^valid: member/);
        }
      }
    });
  }
}
