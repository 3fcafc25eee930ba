#include "config/loader.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>
#include <span>
#include <system_error>

#include <yaml-cpp/yaml.h>

#include "config/setting_table.h"
#include "core/error.h"
#include "core/text.h"

namespace winnow {
namespace {

constexpr std::string_view kVariablePrefix = "WINNOW_";

/// Read by the client commands, the tests and the kernels.
constexpr auto kOtherVariables =
    std::to_array<std::string_view>({"WINNOW_URL", "WINNOW_TOKEN", "WINNOW_CA_FILE",
                                     "WINNOW_REFERENCE_DATA", "WINNOW_PORTABLE_KERNELS"});

struct AwsVariable {
  std::string_view variable;
  std::string_view setting;
  bool is_of_key = false;
};

/// The first that is set wins.
constexpr auto kAwsVariables = std::to_array<AwsVariable>({
    {"AWS_ACCESS_KEY_ID", "s3.access_key_id", true},
    {"AWS_SECRET_ACCESS_KEY", "s3.secret_access_key", true},
    {"AWS_SESSION_TOKEN", "s3.session_token", true},
    {"AWS_REGION", "s3.region"},
    {"AWS_DEFAULT_REGION", "s3.region"},
    {"AWS_ENDPOINT_URL_S3", "s3.endpoint"},
    {"AWS_ENDPOINT_URL", "s3.endpoint"},
    {"AWS_CA_BUNDLE", "s3.ca_file"},
});

void require_whole_cluster(const Settings& settings) {
  if (settings.s3.bucket.empty() != settings.catalog.url.empty()) {
    throw Error(sqlstate::kConfigFileError, "a cluster needs both s3.bucket and catalog.url");
  }
  if (settings.s3.access_key_id.empty() != settings.s3.secret_access_key.empty()) {
    throw Error(sqlstate::kConfigFileError,
                "a key needs both s3.access_key_id and s3.secret_access_key");
  }
}

std::string variable_name(std::string_view setting_name) {
  std::string name = std::string(kVariablePrefix) + to_upper(setting_name);
  std::ranges::replace(name, '.', '_');
  return name;
}

/// Writes the values of one source after another into a Settings, and keeps its in_force true.
class Loader {
 public:
  explicit Loader(LoadedSettings& loaded)
      : loaded_(loaded), table_(setting_table(loaded.settings)) {
    for (const Setting& setting : table_) {
      loaded_.settings.in_force.push_back({std::string(setting.name), setting.field.format(),
                                           "default", std::string(setting.description)});
    }
  }

  void read_file(const std::string& path) {
    std::ifstream file(path);
    if (file.peek(); file.fail()) {
      throw Error(sqlstate::kConfigFileError, "cannot read {}: {}", path,
                  std::generic_category().message(errno));
    }
    try {
      for (const YAML::Node& document : YAML::LoadAll(file)) {
        read_section(document, "");
      }
    } catch (const YAML::Exception& exception) {
      throw Error(sqlstate::kConfigFileError, "{}: line {}: {}", path, exception.mark.line + 1,
                  exception.msg);
    } catch (Error& error) {
      throw std::move(error).within(path);
    }
  }

  void read_variable(std::string_view assignment) {
    const std::string_view name = assignment.substr(0, assignment.find('='));
    if (!name.starts_with(kVariablePrefix) || name.size() == assignment.size() ||
        std::ranges::find(kOtherVariables, name) != kOtherVariables.end()) {
      return;
    }
    const auto setting = std::ranges::find_if(
        table_, [&](const Setting& candidate) { return variable_name(candidate.name) == name; });
    if (setting == table_.end()) {
      loaded_.warnings.push_back(
          fmt::format("ignoring the unknown environment variable {}", quote_for_message(name)));
      return;
    }
    try {
      assign(setting->name, assignment.substr(name.size() + 1), "environment");
    } catch (Error& error) {
      throw std::move(error).within(name);
    }
  }

  void read_flag(std::string_view assignment) {
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
      throw Error(sqlstate::kConfigFileError, "expected KEY=VALUE, not {}",
                  quote_for_message(assignment));
    }
    assign(assignment.substr(0, equals), assignment.substr(equals + 1), "flag");
  }

  /// What no other source has set. A key is taken whole, or not at all.
  void read_aws_variables(std::span<const std::string> environment) {
    const bool has_key = !loaded_.settings.s3.access_key_id.empty();
    for (const auto& [variable, name, is_of_key] : kAwsVariables) {
      const auto found = std::ranges::find_if(environment, [&](std::string_view assignment) {
        return assignment.starts_with(std::string(variable) + '=') &&
               assignment.size() > variable.size() + 1;
      });
      if (found == environment.end() || (is_of_key && has_key) ||
          std::ranges::find(loaded_.settings.in_force, name, &SettingInForce::name)->source !=
              "default") {
        continue;
      }
      try {
        assign(name, std::string_view(*found).substr(variable.size() + 1), "environment");
      } catch (Error& error) {
        throw std::move(error).within(variable);
      }
    }
  }

 private:
  /// `prefix` is empty or ends in a dot.
  void read_section(const YAML::Node& section, const std::string& prefix) {
    if (!section.IsMap() && !section.IsNull()) {
      throw YAML::Exception(section.Mark(), "expected keys with values");
    }
    for (const auto& entry : section) {
      const std::string name = prefix + entry.first.Scalar();
      if (is_section(name + ".")) {
        read_section(entry.second, name + ".");
        continue;
      }
      // Otherwise a list, a map or nothing at all reads as the empty text, which no setting takes.
      assign(name, takes_yaml(name) ? YAML::Dump(entry.second) : entry.second.Scalar(), "file");
      if (!names_in_file_.insert(name).second) {
        throw Error(sqlstate::kConfigFileError, "setting \"{}\" is given twice", name);
      }
    }
  }

  bool takes_yaml(std::string_view name) const {
    const auto setting = std::ranges::find(table_, name, &Setting::name);
    return setting != table_.end() && setting->field.takes_yaml;
  }

  bool is_section(std::string_view prefix) const {
    return std::ranges::any_of(
        table_, [&](const Setting& setting) { return setting.name.starts_with(prefix); });
  }

  void assign(std::string_view name, std::string_view value, std::string_view source) {
    const auto setting = std::ranges::find(table_, name, &Setting::name);
    if (setting == table_.end()) {
      throw Error(sqlstate::kConfigFileError, "unknown setting {}", quote_for_message(name));
    }
    if (!setting->field.parse(value)) {
      throw Error(sqlstate::kConfigFileError, "setting \"{}\" must be {}{}", name,
                  setting->field.expected,
                  setting->field.is_secret ? "" : ", not " + quote_for_message(value));
    }
    SettingInForce& in_force = loaded_.settings.in_force[setting - table_.begin()];
    in_force.value = setting->field.format();
    in_force.source = source;
  }

  LoadedSettings& loaded_;
  std::vector<Setting> table_;
  std::set<std::string> names_in_file_;
};

}  // namespace

LoadedSettings load_settings(const SettingSources& sources) {
  LoadedSettings loaded;
  Loader loader(loaded);
  if (sources.file) {
    loader.read_file(*sources.file);
  }
  for (const std::string& variable : sources.environment) {
    loader.read_variable(variable);
  }
  for (const std::string& flag : sources.flags) {
    loader.read_flag(flag);
  }
  if (!loaded.settings.s3.bucket.empty()) {
    loader.read_aws_variables(sources.environment);
  }
  require_whole_cluster(loaded.settings);
  return loaded;
}

LoadedSettings reload_settings(const SettingSources& sources, const Settings& current) {
  LoadedSettings loaded = load_settings(sources);
  const std::vector<Setting> table = setting_table(loaded.settings);
  for (size_t index = 0; index < table.size(); ++index) {
    if (table[index].takes_effect == TakesEffect::kOnReload) {
      continue;
    }
    const SettingInForce& kept = current.in_force.at(index);
    if (table[index].field.format() != kept.value) {
      loaded.warnings.push_back(fmt::format("setting \"{}\" changes only on a restart", kept.name));
    }
    table[index].field.parse(kept.value);
    loaded.settings.in_force[index] = kept;
  }
  // The text of their secrets is not their value.
  loaded.settings.s3 = current.s3;
  loaded.settings.catalog = current.catalog;
  return loaded;
}

}  // namespace winnow
