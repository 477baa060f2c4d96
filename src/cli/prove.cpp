#include <algorithm>
#include <set>

#include "cli/command.hpp"
#include "cli/commit.hpp"
#include "cli/files.hpp"
#include "cli/indices.hpp"
#include "cli/rules.hpp"
#include "cli/search.hpp"
#include "merklize/json.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

std::string solidity_array(ByteView digests, u64 size) {
  std::string text = "[";
  for (u64 at = 0; at < digests.size(); at += size)
    text += concat(at == 0 ? "\"0x" : ",\"0x", to_hex(digests.subspan(at, size)), "\"");
  return text + "]\n";
}

/// The arguments of MerkleProof.verify or multiProofVerify that come from a proof, a line each.
std::string for_solidity(const Scheme& scheme, const Proof& proof) {
  const u64 size = scheme.digest_bytes();
  std::string text = solidity_array(proof.siblings, size);
  if (proof.indices.size() == 1) return text;
  if (!proof.proof_flags) refuse("--solidity takes one leaf at a time, except under openzeppelin");
  std::string flags;
  for (const bool flag : *proof.proof_flags) flags += concat(flags.empty() ? "" : ",", flag ? "true" : "false");
  Bytes digests;
  for (const Bytes& leaf : proof.leaves) std::ranges::copy(leaf_digest(scheme, leaf), std::back_inserter(digests));
  return concat(text, "[", flags, "]\n", solidity_array(digests, size));
}

Status run_prove(const Arguments& arguments, io::Output& output) {
  const Scheme scheme = parse_scheme(arguments);
  const Reading reading = parse_reading(arguments, scheme);
  std::vector<u64> indices = parse_indices(arguments);
  const bool finds = arguments.has("find");
  if ((finds || !indices.empty()) == arguments.has("all"))
    refuse("prove takes either --index or --all, or --find in place of --index");
  arguments.allow("find", reading.is_typed(), "looks for a typed value, so it needs --input csv or json");
  arguments.allow("solidity", scheme.digest_bytes() == 32, "prints a bytes32[], so it needs digests of 32 bytes");
  const std::string path = arguments.has("matrix") ? input_names(arguments)[0] : arguments.only_operand();
  // All chunks but the last are whole, and hex doubles them.
  const u64 distinct = std::set(indices.begin(), indices.end()).size();
  const bool has_chunks = reading.input == InputKind::chunks && reading.matrices.empty();
  if (distinct > 0) json::check_proof_size(distinct, has_chunks ? 2 * (distinct - 1) * reading.leaf_bytes : 0);
  Devices devices(arguments);
  const auto print = [&](const Proof& proof) {
    output << (arguments.has("solidity") ? for_solidity(scheme, proof) : json::write_proof(proof));
  };

  if (!finds && !indices.empty()) {
    if (const auto proof = commit(path, scheme, reading, indices, devices).proof) print(*proof);
    return Status::done;
  }
  RowSearch search(reading.table.types, arguments.texts("find"));
  const Leaves leaves(path, scheme, reading, {.row = [&](const io::Row& row) { search.add(row); }});
  if (finds) {
    const std::vector<u64> found = about_file(path, [&] { return search.rows(); });
    json::check_proof_size(found.size(), 0);
    if (found.size() > arguments.texts("find").size())
      tell(concat("--find matches ", found.size(), " rows, which this one proof holds"));
    indices.insert(indices.end(), found.begin(), found.end());
    print(about_file(path, [&] { return build_tree(scheme, leaves, devices, indices.size()).open(indices); }));
    return Status::done;
  }
  const cpu::Tree tree = about_file(path, [&] { return build_tree(scheme, leaves, devices, all_leaves); });
  if (tree.plan().leaves() == 0) refuse(name_in_messages(path), ": there are no leaves to prove");
  for (u64 index = 0; index < tree.plan().leaves(); ++index) print(tree.open({index}));
  return Status::done;
}

}  // namespace

Command prove_command() {
  const OptionGroup own = {
      "What to prove",
      {index_option(),
       {"find", "VALUE", "the rows that have this value, such as an address, in one proof", true},
       {"all", nullptr, "every leaf, a proof a line, in the order of the input"},
       {"solidity", nullptr, "print a bytes32[] to paste into a contract call, in place of a proof file"}}};
  return {
      "prove",
      "[OPTIONS] (--index I[,J-K...] | --find VALUE | --all) [FILE]",
      "Prints a proof that some leaves are in the file's tree.",
      "  merklize prove --index 0,2 data.bin > proof.json\n"
      "  merklize prove --scheme openzeppelin --input csv --types address,uint256 --all airdrop.csv > proofs.jsonl\n"
      "  merklize prove --scheme openzeppelin --input csv --types address,uint256 --find $WHO --solidity airdrop.csv\n",
      {own, rules_options(), reading_options(), device_options()},
      run_prove};
}

}  // namespace merklize::cli
