#include "cli/proof_files.hpp"

#include <algorithm>

#include "cli/files.hpp"
#include "io/proof_list.hpp"
#include "merklize/json.hpp"
#include "support/json_events.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace merklize::cli {
namespace {

constexpr u64 proofs_per_task = 32;
// A file with this many more malformed proofs than valid ones is something else.
constexpr u64 most_excess_malformed = 100;

/// A failure has one line of the file: that of a fault in the syntax, or else the first of a proof among many.
Outcome judge(const Expectation& expected, const io::ProofText& given) {
  std::optional<BadJson> fault;
  Outcome outcome;
  try {
    const Proof proof = json::read_proof(given.text);
    outcome = conclude(expected, proof, verify(expected.commitment, proof));
  } catch (const json::Malformed& error) {
    fault = syntax_fault_behind(error);
    const std::size_t first = given.text.find_first_not_of(" \t");
    const bool may_be_path = first < given.text.size() && given.text[first] != '{';
    outcome = {Outcome::Kind::malformed,
               concat("malformed proof: ", fault ? fault->cause() : error.what(),
                      may_be_path ? ". For a bare path, give its leaf with --leaf, --leaf-file or --values" : "")};
  }
  if (outcome.kind != Outcome::Kind::valid && (fault || !given.is_alone))
    outcome.text = concat("line ", given.line + (fault ? fault->line - 1 : 0), ": ", outcome.text);
  return outcome;
}

/// Judges the proofs of a file as they come, and keeps count.
class ProofTally {
 public:
  ProofTally(const Expectation& expected, io::Output& output) : expected_(expected), output_(output) {}

  void add(std::span<const io::ProofText> batch) {
    if (expected_.reading && !batch[0].is_alone)
      refuse("it has several proofs, and a file is compared with one at a time");
    std::vector<Outcome> outcomes(batch.size());
    parallel_for((batch.size() - 1) / proofs_per_task + 1, 0, [&](u64 task, unsigned) {
      for (u64 i = task * proofs_per_task; i < std::min<u64>((task + 1) * proofs_per_task, batch.size()); ++i)
        outcomes[i] = judge(expected_, batch[i]);
    });
    for (const Outcome& outcome : outcomes) report(outcome);
  }

  [[nodiscard]] Status finish() const {
    if (proofs_ == 0) throw json::Malformed("it is empty: did the command that should have written it fail?");
    if (failures_ > 0 && proofs_ > 1) tell(concat(failures_, " of ", proofs_, " proofs failed"));
    return failures_ > 0 ? Status::wrong : Status::done;
  }

 private:
  void report(const Outcome& outcome) {
    ++proofs_;
    if (outcome.kind == Outcome::Kind::valid) {
      output_ << outcome.text;
      return;
    }
    ++failures_;
    output_.flush();
    tell(outcome.text);
    malformed_ += outcome.kind == Outcome::Kind::malformed ? 1 : 0;
    if (malformed_ >= proofs_ - failures_ + most_excess_malformed)
      throw json::Malformed(concat(malformed_, " of the first ", proofs_, " are malformed, so the rest is not read"));
  }

  const Expectation& expected_;
  io::Output& output_;
  u64 proofs_ = 0;
  u64 failures_ = 0;
  u64 malformed_ = 0;
};

}  // namespace

Status verify_proofs(const std::string& path, const Expectation& expected, io::Output& output) {
  Status status = Status::wrong;
  with_file(path, [&](const io::InputFile& file) {
    try {
      ProofTally tally(expected, output);
      io::for_each_batch_of_proofs(file.input(), [&](std::span<const io::ProofText> batch) { tally.add(batch); });
      status = tally.finish();
    } catch (const json::Malformed& error) {
      tell(concat("malformed proof: ", error.what()));
    }
  });
  return status;
}

}  // namespace merklize::cli
