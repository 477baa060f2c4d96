#include "c/convert.hpp"
#include "merklize/verify.hpp"

using namespace merklize;
using namespace merklize::c;

namespace {

static_assert(static_cast<int>(Claim::positions) == MERKLIZE_POSITIONS &&
              static_cast<int>(Claim::membership_unless_a_leaf_poses) == MERKLIZE_MEMBERSHIP_UNLESS_A_LEAF_POSES);

/// `check` takes the commitment, and gives a verdict.
template <class Check>
merklize_status judged(const merklize_commitment* commitment, const merklize_options* options, uint32_t* claim,
                       const Check& check) {
  return guarded([&] {
    if (claim != nullptr) *claim = 0;
    const Verdict verdict = check(to_commitment(commitment, options));
    if (claim != nullptr) *claim = static_cast<uint32_t>(verdict.claim);
    return report(verdict ? MERKLIZE_OK : MERKLIZE_INVALID_PROOF, verdict.reason);
  });
}

}  // namespace

merklize_status merklize_verify(const merklize_commitment* commitment, const merklize_opening* opening,
                                uint32_t* claim) {
  return merklize_verify_with(commitment, nullptr, opening, claim);
}

merklize_status merklize_verify_with(const merklize_commitment* commitment, const merklize_options* options,
                                     const merklize_opening* opening, uint32_t* claim) {
  return judged(commitment, options, claim, [&](const Commitment& trusted) {
    const merklize_opening& shown = given(opening, "the opening");
    return verify_paths(trusted, shifted_positions(shown),
                        to_host_bytes(shown.rows.data, shown.rows.bytes, "the buffer of rows"),
                        to_host_bytes(shown.paths.data, shown.paths.bytes, "the buffer of paths"));
  });
}

merklize_status merklize_verify_proof(const merklize_commitment* commitment, const merklize_options* options,
                                      const merklize_proof* proof, uint32_t* claim) {
  return judged(commitment, options, claim, [&](const Commitment& trusted) {
    std::string why_not;
    const std::optional<Proof> shown = to_proof(given(proof, "the proof"), trusted.scheme, why_not);
    return shown ? verify(trusted, *shown) : Verdict{Claim::nothing, why_not};
  });
}

merklize_status merklize_verify_path(const merklize_commitment* commitment, const merklize_options* options,
                                     const uint64_t* index, const void* leaf, uint64_t leaf_bytes, const void* siblings,
                                     uint64_t sibling_bytes, uint32_t* claim) {
  return judged(commitment, options, claim, [&](const Commitment& trusted) {
    return verify_path(trusted, index == nullptr ? std::nullopt : std::optional(*index),
                       to_host_bytes(leaf, leaf_bytes, "the leaf"), to_host_bytes(siblings, sibling_bytes, "the path"));
  });
}
