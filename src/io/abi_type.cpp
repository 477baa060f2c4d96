#include "io/abi_type.hpp"

#include <map>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

// 10^77 is the largest power of ten in 256 bits.
constexpr u64 max_places = 77;

std::map<std::string, AbiType> list_types() {
  std::map<std::string, AbiType> types;
  const auto add = [&](const std::string& name, AbiType::Kind kind, unsigned bytes) {
    types[name] = {name, kind, bytes};
  };
  add("address", AbiType::Kind::address, address_bytes);
  add("bool", AbiType::Kind::boolean, 1);
  add("string", AbiType::Kind::string, 0);
  add("bytes", AbiType::Kind::bytes, 0);
  for (unsigned bytes = 1; bytes <= word_bytes; ++bytes) {
    add(concat("bytes", bytes), AbiType::Kind::fixed_bytes, bytes);
    add(concat("uint", 8 * bytes), AbiType::Kind::unsigned_integer, bytes);
    add(concat("int", 8 * bytes), AbiType::Kind::signed_integer, bytes);
  }
  types["uint"] = types["uint256"];
  types["int"] = types["int256"];
  return types;
}

AbiType parse_type(const std::string& name) {
  static const std::map<std::string, AbiType> types = list_types();
  if (const auto found = types.find(name); found != types.end()) return found->second;
  refuse(quote(name),
         " is not a supported type: they are address, bool, string, bytes, bytes1 to bytes32, uint8 to uint256 and "
         "int8 to int256");
}

}  // namespace

std::vector<AbiType> parse_types(std::string_view names) {
  std::vector<AbiType> types;
  for (const std::string& name : split(names, ',')) {
    const std::vector<std::string> parts = split(name, ':');
    AbiType& type = types.emplace_back(parse_type(parts[0]));
    if (parts.size() == 1) continue;
    const u64 places = parse_u64(parts[1]).value_or(max_places + 1);
    if (!type.is_integer() || parts.size() > 2 || places > max_places)
      refuse(quote(name), " is not an integer type with from 0 to ", max_places, " decimal places, such as uint256:18");
    type.places = static_cast<unsigned>(places);
  }
  return types;
}

}  // namespace merklize::io
