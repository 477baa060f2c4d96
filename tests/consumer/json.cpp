#include <merklize/json.hpp>
#include <merklize/verify.hpp>

// It trusts a record of a root, and verifies a proof file against it.
int main() {
  using namespace merklize;
  const HashFunction keyed = HashFunction(Hash::blake3, Key{1}).masked(Mask::last(20));
  const Commitment commitment{Scheme::plain(keyed), {{1, 1}}, digest_of(keyed, Bytes{7})};
  const Proof proof{Format::plain, Hash::blake3, 1, {0}, {{7}}};
  const std::string proof_file = json::write_proof(proof);
  const json::RootRecord record = json::read_record(json::write_record(json::record_of("data", commitment)));
  const Commitment trusted = json::commitment_of(record, Key{1});
  if (trusted != commitment || record.scheme.hash.key || !verify(trusted, json::read_proof(proof_file))) return 1;
  try {
    json::read_proof(proof_file.substr(0, proof_file.size() / 2));
  } catch (const json::Malformed&) {
    return 0;
  }
  return 1;
}
