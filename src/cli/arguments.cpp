#include "cli/arguments.hpp"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <sstream>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

namespace po = boost::program_options;

po::options_description to_boost(std::span<const OptionGroup> groups) {
  constexpr unsigned line_length = 110;
  po::options_description all(line_length);
  for (const OptionGroup& group : groups) {
    po::options_description some(group.title, line_length);
    for (const Option& option : group.options) {
      if (option.value == nullptr) {
        some.add_options()(option.name, option.help.c_str());
      } else {
        some.add_options()(option.name, po::value<std::string>()->value_name(option.value), option.help.c_str());
      }
    }
    all.add(some);
  }
  return all;
}

const Option& find_option(std::string_view spelling, std::span<const OptionGroup> groups) {
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      if (spelling.starts_with("--") && spelling.substr(2) == option.name) return option;
    }
  }
  refuse("this command has no option ", without_value(spelling),
         spelling == "--key" ? ": put the hex in a file, and name that with --key-file" : ": see --help");
}

}  // namespace

std::string without_value(std::string_view word) {
  // No name of ours is longer, and a key is.
  constexpr std::size_t longest_name = 20;
  const bool is_short_option = word.starts_with('-') && !word.starts_with("--");
  const std::string_view name = word.substr(0, is_short_option ? 2 : word.find_first_of("=: "));
  return name.size() <= longest_name ? std::string(name) : concat(name.substr(0, name.starts_with('-') ? 5 : 0), "...");
}

// Boost's parser takes quadratic time, which shows at the many thousands of names that a shell's pattern can give.
Arguments::Arguments(std::span<const std::string> words, std::span<const OptionGroup> groups) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      operands_.insert(operands_.end(), word + 1, words.end());
      break;
    }
    if (word->size() < 2 || !word->starts_with('-')) {
      operands_.push_back(*word);
      continue;
    }
    const std::size_t equals = word->find('=');
    const Option& option = find_option(std::string_view(*word).substr(0, equals), groups);
    std::string value;
    if (equals != std::string::npos) {
      if (option.value == nullptr) refuse("--", option.name, " takes no value");
      value = word->substr(equals + 1);
      if (value.empty()) refuse("--", option.name, " needs a value after its =");
    } else if (option.value != nullptr) {
      if (++word == words.end()) refuse("--", option.name, " needs a value");
      if (word->starts_with("--"))
        refuse("--", option.name, " needs a value, but ", without_value(*word), " follows it");
      value = *word;
    }
    if (has(option.name) && !option.repeats) refuse("--", option.name, " is given twice");
    values_[option.name].push_back(std::move(value));
  }
}

Arguments::Arguments(const json::Settings& saved, std::span<const OptionGroup> groups) : values_(saved) {
  for (const auto& [name, values] : saved) {
    const Option& option = find_option("--" + name, groups);
    const bool is_flag = option.value == nullptr;
    if (values.size() > 1 && !option.repeats) refuse("--", name, " is given twice");
    for (const std::string& value : values) {
      if (value.empty() != is_flag) refuse("--", name, is_flag ? " takes no value" : " needs a value");
    }
  }
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::text(std::string_view name) const {
  return has(name) ? std::optional(texts(name).front()) : std::nullopt;
}

std::optional<u64> Arguments::number(std::string_view name, u64 least, u64 most) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const std::optional<u64> value = parse_u64(*given);
  if (!value || *value < least || *value > most)
    refuse("--", name, " takes a whole number from ", least, " to ", most, ", not ", io::quote(*given));
  return value;
}

std::optional<Bytes> Arguments::bytes(std::string_view name, unsigned digest_bytes) const try {
  const std::optional<std::string> given = text(name);
  return given ? std::optional(io::parse_bytes(io::trim(*given), digest_bytes)) : std::nullopt;
} catch (const InvalidArgument& error) {
  refuse("--", name, " takes hex", digest_bytes > 0 ? " or base64" : "", ", but ", error.what());
}

std::string Arguments::only_operand() const {
  if (operands_.size() > 1) refuse("this command reads one file, not ", operands_.size());
  return operands_.empty() ? "-" : operands_[0];
}

json::Settings Arguments::values_in(const OptionGroup& group) const {
  json::Settings given;
  for (const Option& option : group.options) {
    if (has(option.name)) given[option.name] = texts(option.name);
  }
  return given;
}

void Arguments::allow(std::string_view name, bool is_allowed, std::string_view complaint) const {
  if (has(name) && !is_allowed) refuse("--", name, " ", complaint);
}

std::string describe_options(std::span<const OptionGroup> groups) {
  std::ostringstream text;
  text << to_boost(groups);
  return text.str();
}

}  // namespace merklize::cli
