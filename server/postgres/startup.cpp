#include "server/postgres/startup.h"

#include <algorithm>

#include "core/text.h"

namespace winnow::postgres {
namespace {

constexpr std::string_view kDatabaseName = "winnow";

/// Takes the next word. A backslash makes the character after it an ordinary one.
std::string take_word(std::string_view& text) {
  text.remove_prefix(std::ranges::find_if_not(text, is_space) - text.begin());
  std::string word;
  for (; !text.empty() && !is_space(text.front()); text.remove_prefix(1)) {
    if (text.front() == '\\' && text.size() > 1) {
      text.remove_prefix(1);
    }
    word += text.front();
  }
  return word;
}

/// The parameter `options` is a command line of `-c name=value` and `--name=value`.
std::vector<std::pair<std::string, std::string>> parse_options(std::string_view options) {
  std::vector<std::pair<std::string, std::string>> settings;
  for (std::string word = take_word(options); !word.empty(); word = take_word(options)) {
    if (word == "-c") {
      word += take_word(options);
    }
    const size_t equals = word.find('=');
    if ((!word.starts_with("-c") && !word.starts_with("--")) || equals == std::string::npos) {
      throw Error(sqlstate::kSyntaxError, "invalid command-line argument for server process: {}",
                  quote_for_message(word))
          .with_hint("Write each option as -c name=value.");
    }
    std::string name = word.substr(2, equals - 2);
    std::ranges::replace(name, '-', '_');
    settings.emplace_back(std::move(name), word.substr(equals + 1));
  }
  return settings;
}

}  // namespace

Startup Startup::parse(MessageReader& reader) {
  Startup startup;
  for (std::string_view name = reader.string(); !name.empty(); name = reader.string()) {
    const std::string_view value = reader.string();
    require_valid_text(name);
    require_valid_text(value);

    if (name == "user") {
      startup.user = value;
    } else if (name == "database") {
      if (!value.empty() && value != kDatabaseName) {
        throw Error(sqlstate::kInvalidCatalogName, "database {} does not exist",
                    quote_for_message(value))
            .with_hint(fmt::format("The only database is \"{}\".", kDatabaseName));
      }
    } else if (name == "options") {
      // They go first, since a parameter of the same name beats them.
      const auto options = parse_options(value);
      startup.settings.insert(startup.settings.begin(), options.begin(), options.end());
    } else if (name.starts_with("_pq_.")) {
      startup.protocol_options.emplace_back(name);
    } else {
      startup.settings.emplace_back(name, value);
    }
  }
  reader.finish();

  if (startup.user.empty()) {
    throw Error(sqlstate::kInvalidAuthorization, "no user name specified in startup packet");
  }
  return startup;
}

}  // namespace winnow::postgres
