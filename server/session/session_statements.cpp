// The statements about the session itself: its settings, transaction and prepared statements.

#include "core/text.h"
#include "planner/binder/type_names.h"
#include "server/session/statement_runner.h"

namespace winnow {

void StatementRunner::prepare(const ast::Set& set, BindContext& /*context*/) {
  set_command(set.is_reset ? "RESET" : "SET", [this, &set] {
    if (set.is_local) {
      warn_unless_in_block();
    }
    if (set.name) {
      session_.change_setting(*set.name, set.value, set.is_local);
    } else {
      session_.block_.change_settings(set.is_local, &SessionSettings::reset_all);
    }
  });
}

void StatementRunner::prepare(const ast::Show& show, BindContext& /*context*/) {
  if (!show.name) {
    set_listing("SHOW", {"name", "setting", "description"}, [this] {
      TextRows rows;
      for (const SettingInForce& setting : session_.list_settings()) {
        rows.push_back({setting.name, setting.value, setting.description});
      }
      return rows;
    });
    return;
  }
  const std::optional<SettingInForce> setting = session_.find_setting(*show.name);
  if (!setting) {
    throw no_such_setting(*show.name);
  }
  set_listing("SHOW", {setting->name}, [value = setting->value] { return TextRows{{value}}; });
}

void StatementRunner::prepare(const ast::SetTransaction& modes, BindContext& /*context*/) {
  set_command("SET", [this, &modes] {
    if (!modes.is_for_session) {
      warn_unless_in_block();
      modes.snapshot ? session_.block_.import_snapshot(*modes.snapshot)
                     : session_.block_.set_modes(modes.read_only, modes.repeatable_read);
      return;
    }
    if (modes.read_only) {
      session_.change_setting("default_transaction_read_only", *modes.read_only ? "on" : "off",
                              /*is_local=*/false);
    }
    if (modes.repeatable_read) {
      session_.change_setting("default_transaction_isolation",
                              *modes.repeatable_read ? "repeatable read" : "read committed",
                              /*is_local=*/false);
    }
  });
}

void StatementRunner::prepare(const ast::Begin& begin, BindContext& /*context*/) {
  set_command(begin.is_start_transaction ? "START TRANSACTION" : "BEGIN", [this, &begin] {
    if (session_.transaction_status() != TransactionStatus::kIdle) {
      session_.notify(
          {"WARNING", sqlstate::kActiveTransaction, "there is already a transaction in progress"});
    }
    session_.block_.set_modes(begin.modes.read_only, begin.modes.repeatable_read);
    session_.block_.begin();
  });
}

void StatementRunner::prepare(const ast::Commit& /*commit*/, BindContext& /*context*/) {
  set_command("COMMIT", [this] {
    warn_unless_in_block();
    if (session_.transaction_status() == TransactionStatus::kFailed) {
      completion_.command = "ROLLBACK";
      session_.block_.roll_back();
      session_.close_undone_cursors();
    } else {
      session_.commit(watch_);
    }
  });
}

void StatementRunner::prepare(const ast::Rollback& rollback, BindContext& /*context*/) {
  set_command("ROLLBACK", [this, &rollback] {
    if (rollback.savepoint) {
      session_.block_.roll_back_to(*rollback.savepoint);
    } else {
      warn_unless_in_block();
      session_.block_.roll_back();
    }
    session_.close_undone_cursors();
  });
}

void StatementRunner::prepare(const ast::Savepoint& savepoint, BindContext& /*context*/) {
  set_command("SAVEPOINT", [this, &savepoint] { session_.block_.add_savepoint(savepoint.name); });
}

void StatementRunner::prepare(const ast::Release& release, BindContext& /*context*/) {
  set_command("RELEASE", [this, &release] { session_.block_.release(release.savepoint); });
}

void StatementRunner::prepare(const ast::Prepare& named, BindContext& /*context*/) {
  set_command("PREPARE", [this, &named] {
    std::vector<Type> declared;
    declared.reserve(named.types.size());
    for (const ast::TypeName& type : named.types) {
      declared.push_back(type.text == "unknown" ? kUnknown : resolve_type(type).type);
    }
    const StatementRunner described(session_, named.statement, declared, std::nullopt);

    NamedStatement statement{nullptr,
                             PreparedStatement(statement_, named.statement.get()),
                             {described.parameter_types(), described.columns()},
                             {}};
    for (const Type type : described.parameter_types()) {
      statement.parameter_oids.push_back(type.oid());
    }
    session_.named_statements_.add(named.name, std::move(statement));
  });
}

void StatementRunner::prepare(const ast::Deallocate& deallocate, BindContext& /*context*/) {
  set_command(deallocate.name ? "DEALLOCATE" : "DEALLOCATE ALL", [this, &deallocate] {
    NamedStatements& statements = session_.named_statements_;
    if (deallocate.name) {
      statements.find(*deallocate.name);
      statements.remove(*deallocate.name);
    } else {
      statements.remove_all();
    }
  });
}

void StatementRunner::prepare(const ast::Discard& discard, BindContext& /*context*/) {
  set_command(discard.command, [this, &discard] {
    if (discard.command != "DISCARD ALL") {
      return;
    }
    if (session_.transaction_status() != TransactionStatus::kIdle || session_.is_in_script_) {
      throw Error(sqlstate::kActiveTransaction,
                  "DISCARD ALL cannot run inside a transaction block");
    }
    session_.cursors_.close_all();
    session_.named_statements_.remove_all();
    session_.block_.change_settings(/*is_local=*/false, &SessionSettings::reset_all);
  });
}

void StatementRunner::warn_unless_in_block() {
  if (session_.transaction_status() == TransactionStatus::kIdle) {
    session_.notify(
        {"WARNING", sqlstate::kNoActiveTransaction, "there is no transaction in progress"});
  }
}

}  // namespace winnow
