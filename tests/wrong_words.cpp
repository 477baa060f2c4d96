// With WRONG_WORDS this must not compile, since it would give something that is not the hash.
#include "merklize/hash/keccak.hpp"
#include "merklize/hash/message.hpp"

#ifdef WRONG_WORDS
using Word = merklize::u32;
#else
using Word = merklize::u64;
#endif

int main() {
  return merklize::hash::output_of(merklize::hash::Keccak256(), merklize::Array<Word, 4>{}).digest()[0] == 0 ? 1 : 0;
}
