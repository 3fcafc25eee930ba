#include "server/catalog/gathering.h"

#include <algorithm>

#include "core/hash.h"
#include "parser/parser.h"
#include "planner/binder/type_names.h"
#include "server/catalog/schemas.h"
#include "storage/partition/partition.h"

namespace winnow {
namespace {

Type read_type_name(std::string_view text) {
  try {
    return resolve_type(parse_type_name(text)).type;
  } catch (const Error& error) {
    // Its position is not in the statement.
    throw Error(error.state(), "{}", error.message()).with_hint(error.hint());
  }
}

std::vector<std::string> list_options(const TableSchema& table) {
  std::vector<std::string> options;
  const auto first_time = std::ranges::find_if(
      table.columns, [](const ColumnSchema& column) { return column.type.is_time(); });
  if (table.time_column && first_time->id != table.time_column) {
    options.push_back("time_column=" + table.columns[*table.position_of(*table.time_column)].name);
  }
  if (table.retention) {
    options.push_back("retention=" + table.retention->text());
  }
  if (table.false_rate_pct) {
    options.push_back(fmt::format("false_rate_pct={}", *table.false_rate_pct));
  }
  if (table.drifts) {
    options.emplace_back("drift=true");
  }
  if (table.deduplicates) {
    options.emplace_back("deduplicate=true");
  }
  return options;
}

CatalogRelation::Size measure_table(const Table& table) {
  CatalogRelation::Size size;
  for (const ListedPartition& listed : table.partitions) {
    const PartitionRecord& record = listed.partition->record();
    size.rows += listed.live_count();
    size.deleted_rows += listed.deleted_count();
    size.data_bytes += record.data_bytes;
    size.manifest_bytes += record.manifest_bytes;
    size.index_bytes += record.index_bytes;
  }
  return size;
}

/// Those of them that the snapshot has.
std::vector<CatalogRelation::Input> list_inputs(const ViewDefinition& view,
                                                const Snapshot& snapshot) {
  std::vector<CatalogRelation::Input> inputs;
  for (const ViewDefinition::Input& input : view.inputs) {
    if (inputs.empty() || inputs.back().relation != table_oid(input.table)) {
      if (!snapshot.find(input.table)) {
        continue;
      }
      inputs.push_back({table_oid(input.table)});
    }
    if (input.is_read) {
      inputs.back().columns.push_back(input.column);
    }
  }
  return inputs;
}

CatalogRelation describe_table(const Table& table, const Snapshot& snapshot) {
  const TableSchema& schema = *table.schema;
  CatalogRelation relation{.oid = table_oid(schema.id),
                           .schema = fixed::kPublic,
                           .name = schema.name,
                           .is_view = schema.view.has_value(),
                           .options = list_options(schema),
                           .size = measure_table(table)};
  relation.columns.reserve(schema.columns.size());
  for (const ColumnSchema& column : schema.columns) {
    relation.columns.push_back(
        {column.id, column.name, column.type, column.modifier, column.not_null,
         column.default_value ? std::optional(column.default_value->text) : std::nullopt});
  }
  if (schema.view) {
    relation.definition = fmt::format(" {};", schema.view->query.text);
    relation.inputs = list_inputs(*schema.view, snapshot);
  }
  return relation;
}

CatalogRelation::Grant rights_on(const CatalogRelation& relation, const User& user) {
  if (relation.schema.oid == fixed::kSystem.oid) {
    return {role_oid(user.name), may_read_system_view(user, relation.name)};
  }
  return {role_oid(user.name), permits(user, Right::kRead, relation.name),
          permits(user, Right::kInsert, relation.name),
          permits(user, Right::kAdminister, relation.name)};
}

}  // namespace

CatalogObjects gather_catalog(const SystemState& state) {
  CatalogObjects catalog;
  catalog.commit_number = state.snapshot->commit_number;
  catalog.current_role = role_oid(state.user.name);
  catalog.read_type = read_type_name;

  std::vector<User> users = state.users;
  const bool owner_is_user = std::ranges::count(users, fixed::kOwner.name, &User::name) > 0;
  if (!owner_is_user) {
    users.insert(users.begin(), {std::string(fixed::kOwner.name)});
  }
  for (const User& user : users) {
    catalog.roles.push_back({.oid = role_oid(user.name),
                             .name = user.name,
                             .is_superuser = is_superuser(user),
                             .can_log_in = owner_is_user || user.name != fixed::kOwner.name,
                             .may_create_tables = permits(user, Right::kAdminister)});
  }

  // Which tables another user has is for superusers to know.
  std::erase_if(users, [&](const User& user) {
    return !is_superuser(state.user) && !is_superuser(user) && user.name != state.user.name;
  });
  const auto add_with_grants = [&](CatalogRelation relation) {
    for (const User& user : users) {
      const CatalogRelation::Grant grant = rights_on(relation, user);
      if (grant.may_read || grant.may_insert || grant.may_change) {
        relation.grants.push_back(grant);
      }
    }
    catalog.relations.push_back(std::make_shared<CatalogRelation>(std::move(relation)));
  };
  for (const BuiltinRelation& builtin : builtin_relations()) {
    if (builtin.description->is_read_by_all) {
      catalog.relations.push_back(builtin.description);
    } else {
      add_with_grants(*builtin.description);
    }
  }
  for (const auto& [name, table] : state.snapshot->tables) {
    add_with_grants(describe_table(*table, *state.snapshot));
  }
  std::ranges::sort(catalog.relations, {}, &CatalogRelation::oid);
  return catalog;
}

Oid table_oid(TableId table) {
  return static_cast<Oid>(kFirstTableOid + table);
}

Oid role_oid(std::string_view user_name) {
  return user_name == fixed::kOwner.name ? fixed::kOwner.oid : hashed_oid(user_name);
}

Oid hashed_oid(std::string_view name) {
  return static_cast<Oid>(kFirstHashedOid + reduce(hash_key(name), kFirstHashedOid));
}

}  // namespace winnow
