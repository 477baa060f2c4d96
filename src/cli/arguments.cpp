#include "cli/arguments.hpp"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <sstream>

#include "io/text.hpp"
#include "merklize/error.hpp"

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
        po::typed_value<std::string>* value = po::value<std::string>()->value_name(option.value);
        some.add_options()(option.name, option.repeats ? value->composing() : value, option.help.c_str());
      }
    }
    all.add(some);
  }
  return all;
}

}  // namespace

Arguments::Arguments(std::span<const std::string> words, std::span<const OptionGroup> groups) try {
  const po::options_description known = to_boost(groups);
  const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
  const po::parsed_options parsed =
      po::command_line_parser({words.begin(), words.end()}).options(known).style(style).run();
  for (const po::option& option : parsed.options) {
    const std::string value = option.value.empty() ? "" : option.value[0];
    if (option.position_key >= 0) {
      operands_.push_back(value);
      continue;
    }
    if (option.original_tokens.size() > 1 && value.starts_with("--"))
      refuse("--", option.string_key, " needs a value, but ", io::quote(value), " follows it");
    if (has(option.string_key) && !known.find(option.string_key, false).semantic()->is_composing())
      refuse("--", option.string_key, " is given twice");
    values_[option.string_key].push_back(value);
  }
} catch (const po::unknown_option& error) {
  refuse("this command has no option ", error.get_option_name(), ": see --help");
} catch (const po::error& error) {
  refuse(error.what());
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
  const std::optional<u64> value = io::parse_u64(*given);
  if (!value || *value < least || *value > most)
    refuse("--", name, " takes a whole number from ", least, " to ", most, ", not ", io::quote(*given));
  return value;
}

std::string Arguments::only_operand() const {
  if (operands_.size() > 1) refuse("this command reads one file, not ", operands_.size());
  return operands_.empty() ? "-" : operands_[0];
}

io::OptionValues Arguments::values_in(const OptionGroup& group) const {
  io::OptionValues given;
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
