#include "cli/field_words.hpp"

#include <boost/endian/conversion.hpp>

#include "support/message.hpp"

namespace merklize::cli {

void check_field_words(const HashInfo& hash, ByteView bytes, u64 row_bytes) {
  // The library refuses rows that are not whole words.
  if (hash.modulus == 0 || row_bytes % sizeof(u32) != 0) return;
  for (u64 at = 0; at + sizeof(u32) <= bytes.size(); at += sizeof(u32)) {
    const u32 word = boost::endian::load_little_u32(&bytes[at]);
    if (word < hash.modulus) continue;
    refuse(row_bytes > 0 ? concat("row ", at / row_bytes, ", byte ", at % row_bytes) : concat("byte ", at),
           ": the little-endian word ", word, " is not under ", hash.modulus, ", the modulus of ", hash.name);
  }
}

}  // namespace merklize::cli
