#include "server/cli/command_line.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <unistd.h>

#include "core/error.h"
#include "core/version.h"
#include "server/cli/backup_commands.h"
#include "server/cli/help_examples.h"
#include "server/cli/load_command.h"
#include "server/cli/secret_commands.h"
#include "server/cli/server_error.h"
#include "server/cli/sql_command.h"
#include "server/cli/storage_commands.h"
#include "server/log.h"
#include "server/printable.h"
#include "server/serve.h"

namespace winnow {
namespace {

constexpr int kUsageStatus = 2;

/// CLI11 can read a variable too, but in a subcommand lets it beat the flag.
ServerAddress server_from_environment() {
  ServerAddress server;
  if (const char* url = std::getenv("WINNOW_URL"); url != nullptr && *url != '\0') {
    server.url = url;
  }
  if (const char* token = std::getenv("WINNOW_TOKEN")) {
    server.token = token;
  }
  if (const char* path = std::getenv("WINNOW_CA_FILE")) {
    server.ca_file = path;
  }
  return server;
}

/// The commands, and what their options are read into. Parsing runs the one that is named.
class CommandLine {
 public:
  CommandLine() {
    for (char** variable = environ; *variable != nullptr; ++variable) {
      sources_.environment.emplace_back(*variable);
    }
    application_.set_version_flag("--version", fmt::format("winnow {}", kVersion));
    application_.require_subcommand(1);
    add_serve();
    add_sql();
    add_load();
    add_inspect();
    add_check();
    add_backup();
    add_restore();
    add_migrate();
    add_command("passwd",
                "Make the verifier of a user's password, from the terminal or standard input")
        ->callback(run_passwd);
    add_command("token", "Make a token, and on the next line its verifier for the settings")
        ->callback(run_token);
    application_.footer(std::string(examples_of("")));
  }

  int run(int argument_count, const char* const* arguments) {
    try {
      application_.parse(argument_count, arguments);
    } catch (const CLI::ParseError& error) {
      return application_.exit(error) == 0 ? EXIT_SUCCESS : kUsageStatus;
    }
    if (std::fflush(stdout) != 0) {
      throw Error(sqlstate::kIoError, "cannot write to standard output");
    }
    return status_;
  }

 private:
  CLI::App* add_command(const char* name, const char* description) {
    return application_.add_subcommand(name, description)->footer(std::string(examples_of(name)));
  }

  /// Flags take effect in the order in which they were given.
  void add_setting(CLI::App* command, const char* flag, const std::string& prefix, const char* type,
                   const char* description) {
    const auto record = [this, prefix](const std::string& value) {
      sources_.flags.push_back(prefix + value);
    };
    command->add_option_function<std::string>(flag, record, description)
        ->type_name(type)
        ->trigger_on_parse();
  }

  void add_sources_of_settings(CLI::App* command) {
    command
        ->add_option_function<std::string>(
            "--config", [this](const std::string& path) { sources_.file = path; },
            "A YAML file of settings")
        ->type_name("FILE");
    add_setting(command, "--set", "", "KEY=VALUE", "Any setting; may be repeated");
  }

  Settings load_cluster_settings() const {
    Settings settings = load_settings(sources_).settings;
    if (!settings.is_in_cluster()) {
      throw Error(sqlstate::kConfigFileError, "the settings name no cluster")
          .with_hint("Give s3.bucket and catalog.url, as to its servers.");
    }
    return settings;
  }

  void add_serve() {
    CLI::App* command = add_command("serve", "Run the server");
    add_sources_of_settings(command);
    add_setting(command, "--data-dir", "data_dir=", "DIR", "The data folder [./winnow-data]");
    add_setting(command, "--listen", "listen=", "ADDR", "The address of both ports [127.0.0.1]");
    add_setting(command, "--pg-port", "pg_port=", "N",
                "The port of the PostgreSQL protocol [5477]");
    add_setting(command, "--http-port", "http_port=", "N", "The port of HTTP [8477]");
    command->callback([this] { serve(sources_); });
  }

  CLI::App* add_client_command(const char* name, const char* description) {
    CLI::App* command = add_command(name, description);
    command->add_option("--url", server_.url, "The server's HTTP address, if not WINNOW_URL")
        ->type_name("URL")
        ->capture_default_str();
    command
        ->add_option("--ca-file", server_.ca_file,
                     "The certificates to trust for https, if not WINNOW_CA_FILE or the system's")
        ->type_name("FILE");
    return command;
  }

  void add_sql() {
    CLI::App* command = add_client_command("sql", "Run one statement on a server");
    command->add_option("SQL", sql_.sql, "The statement")->required();
    command->add_option("--format", sql_.format, "How to print the result")
        ->check(CLI::IsMember({"table", "csv", "tsv", "ndjson", "json"}))
        ->capture_default_str();
    command->callback([this] { run_sql(server_, sql_); });
  }

  void add_load() {
    CLI::App* command = add_client_command("load", "Stream files into a table of a server");
    command->add_option("TABLE", load_.table_name, "It is made if there is none")->required();
    command->add_option("FILE", load_.paths, "JSON, CSV or a log; - is standard input")->required();
    command->add_flag("--replace", load_.replace, "Swap the table's rows for these, in one commit");
    command->add_flag("--dry-run", load_.is_dry_run, "Show the table's columns, and store nothing");

    const auto add_parameter = [&](std::string name, const char* type, const char* description) {
      const std::string flag = "--" + name;
      std::ranges::replace(name, '-', '_');
      const auto record = [this, name](const std::string& value) {
        load_.parameters.emplace_back(name, value);
      };
      command->add_option_function<std::string>(flag, record, description)
          ->type_name(type)
          ->trigger_on_parse();
    };
    add_parameter("type", "COLUMN=TYPE", "The type of a new column; may be repeated");
    add_parameter("on-error", "refuse|keep", "With keep, bad rows go to table ingest_rejects");
    add_parameter("format", "NAME", "ndjson, json, csv, tsv, logfmt, syslog, combined or lines");
    add_parameter("delimiter", "CHAR", "Between the cells of CSV");
    add_parameter("header", "true|false", "Whether CSV begins with the names of its columns");
    add_parameter("skip", "N", "Leave out this many lines at the top");
    add_parameter("encoding", "NAME", "utf-8 or windows-1252");
    add_parameter("date-order", "dmy|mdy|ymd", "How to read a date such as 04/03/2025");
    add_parameter("decimal", "comma|point", "The decimal mark; the other may set off thousands");
    add_parameter("timezone", "NAME", "Of the times that name none [UTC]");
    command->callback([this] { run_load(server_, load_); });
  }

  void add_inspect() {
    CLI::App* command = add_command(
        "inspect", "Describe a partition's folder or a file of deletion vectors, as JSON");
    command->add_option("PATH", path_, "As system.partitions gives it, under the data folder")
        ->required();
    command->callback([this] { status_ = run_inspect(path_); });
  }

  void add_check() {
    CLI::App* command = add_command(
        "check", "Verify every checksum and catalog entry of a data folder or a backup");
    CLI::Option* folder = command->add_option("DIR", path_, "A server may be using it");
    CLI::Option* cluster =
        command->add_flag("--cluster")
            ->description("Check the bucket and the catalog of the settings instead")
            ->excludes(folder);
    add_sources_of_settings(command);
    command->get_option("--config")->needs(cluster);
    command->get_option("--set")->needs(cluster);
    command->add_option("--find", value_to_find_,
                        "Also list where this value is on the disk, and fail if it is anywhere");
    command->callback([this, command, folder, cluster] {
      if (!*folder && !*cluster) {
        throw CLI::RequiredError("DIR");
      }
      const auto value =
          command->count("--find") > 0 ? std::optional(value_to_find_) : std::nullopt;
      status_ =
          *cluster ? run_cluster_check(load_cluster_settings(), value) : run_check(path_, value);
    });
  }

  void add_backup() {
    CLI::App* command =
        add_client_command("backup", "Back up a running server, copying only what is new");
    command->add_option("DEST", path_, "A new folder, or that of an earlier backup")->required();
    command->callback([this] { run_backup(server_, path_); });
  }

  void add_restore() {
    CLI::App* command = add_command("restore", "Make a data folder from a backup");
    command->add_option("SOURCE", path_, "The backup's folder")->required();
    command->add_option("--data-dir", data_dir_, "The data folder, which must be new or empty")
        ->type_name("DIR")
        ->required();
    command->callback([this] { run_restore(path_, data_dir_); });
  }

  void add_migrate() {
    CLI::App* command = add_command(
        "migrate", "Copy a data folder into the bucket and the catalog of a new cluster");
    command->add_option("DIR", path_, "No server may be using it")->required();
    add_sources_of_settings(command);
    command->callback([this] { run_migrate(path_, load_cluster_settings()); });
  }

  CLI::App application_{"Winnow, a SQL server for logs and traces", "winnow"};
  SettingSources sources_;
  ServerAddress server_ = server_from_environment();
  SqlOptions sql_;
  LoadOptions load_;
  std::string path_;
  std::string data_dir_;
  std::string value_to_find_;
  int status_ = EXIT_SUCCESS;
};

int report(std::string_view message, std::string_view hint) {
  std::string text = "winnow: " + printable(message) + "\n";
  if (!hint.empty()) {
    text += "hint: " + printable(hint) + "\n";
  }
  std::fputs(text.c_str(), stderr);
  return EXIT_FAILURE;
}

}  // namespace

int run_command_line(int argument_count, const char* const* arguments) noexcept {
  try {
    start_log();
    return CommandLine().run(argument_count, arguments);
  } catch (const ServerError& error) {
    return report(error.message, error.hint);
  } catch (const Error& error) {
    return report(error.message(), error.hint());
  } catch (const std::exception& exception) {
    return report(exception.what(), "");
  }
}

}  // namespace winnow
