// Solidity's integers, from the way people write them and back.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/abi_type.hpp"

namespace merklize::io {

using AbiWord = std::span<u8, word_bytes>;

/// Fills the word, in two's complement. Throws with the reason that the text is no value of the type.
void encode_integer(const AbiType& type, std::string_view text, AbiWord word);

/// The field has the type's size. An amount has its decimal point.
std::string spell_integer(const AbiType& type, ByteView field);

}  // namespace merklize::io
