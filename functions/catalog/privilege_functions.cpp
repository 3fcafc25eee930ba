// has_table_privilege and its like. They report rights; the server checks them elsewhere.

#include <algorithm>

#include "core/text.h"
#include "functions/catalog/object_names.h"
#include "functions/scalar/vectorize.h"
#include "functions/text/keywords.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// The role `public`, which stands for everyone.
const CatalogRole& everyone() {
  static const CatalogRole role;
  return role;
}

/// What an inquiry asks of, where its object is a relation.
enum class Target : uint8_t { kWhole, kAnyColumn, kOneColumn, kSequence };

/// The privileges on a kind of object, each with a space on either side.
std::string_view privileges_on(ObjectKind kind, Target target) {
  switch (kind) {
    case ObjectKind::kRelation:
      if (target == Target::kSequence) {
        return " usage select update ";
      }
      return target != Target::kWhole ? " select insert update references "
                                      : " select insert update delete truncate references trigger ";
    case ObjectKind::kSchema:
      return " usage create ";
    case ObjectKind::kDatabase:
      return " connect create temp temporary ";
    case ObjectKind::kSignature:
      return " execute ";
    case ObjectKind::kTablespace:
      return " create ";
    case ObjectKind::kRole:
      return " member usage ";
    default:
      return " usage ";
  }
}

struct Privilege {
  std::string name;
  bool with_grant_option = false;
};

/// From a list with commas.
std::vector<Privilege> read_privileges(std::string_view list, std::string_view known) {
  constexpr std::string_view kGrantOption = " with grant option";
  std::vector<Privilege> privileges;
  for (size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
    end = std::min(list.find(',', start), list.size());
    const std::string_view written = trim(list.substr(start, end - start));
    Privilege& privilege = privileges.emplace_back(Privilege{to_lower(written)});
    privilege.with_grant_option = privilege.name.ends_with(kGrantOption);
    privilege.name.resize(written.size() - (privilege.with_grant_option ? kGrantOption.size() : 0));
    if (privilege.name.find(' ') != std::string::npos ||
        known.find(' ' + privilege.name + ' ') == std::string_view::npos) {
      throw Error(sqlstate::kInvalidParameterValue, "unrecognized privilege type: {}",
                  quote_for_message(written));
    }
  }
  return privileges;
}

bool holds(const CatalogRole& role, const Privilege& privilege, ObjectKind kind, Oid object,
           const CatalogObjects& catalog) {
  const std::string& name = privilege.name;
  if (privilege.with_grant_option && !role.is_superuser) {
    return false;
  }
  if (kind == ObjectKind::kRelation) {
    const CatalogRelation::Grant grant = catalog.find_relation(object)->grant_to(role.oid);
    return name == "select"   ? grant.may_read
           : name == "insert" ? grant.may_insert
                              : grant.may_change;
  }
  if (kind == ObjectKind::kRole) {
    return role.is_superuser || role.oid == object;
  }
  if (kind == ObjectKind::kSchema && name == "create") {
    return object == fixed::kPublic.oid && role.may_create_tables;
  }
  return role.is_superuser || name == "usage" || name == "connect" || name == "execute";
}

/// An argument that is a name must be found, and one that is an oid need not be.
std::optional<Oid> object_in(Cell argument, ObjectKind kind, const CatalogObjects& catalog) {
  if (argument.type() == kOid) {
    const auto oid = static_cast<Oid>(argument.as<int64_t>());
    return spell_object(kind, oid, catalog) ? std::optional(oid) : std::nullopt;
  }
  const auto name = argument.as<std::string_view>();
  const bool is_sql =
      kind == ObjectKind::kRelation || kind == ObjectKind::kType || kind == ObjectKind::kSignature;
  return require_object(kind, is_sql ? std::string(name) : quote_identifier(name), catalog);
}

const CatalogRole& role_in(Cell argument, const CatalogObjects& catalog) {
  if (argument.type() == kPgName && argument.as<std::string_view>() == "public") {
    return everyone();
  }
  const std::optional<Oid> oid = object_in(argument, ObjectKind::kRole, catalog);
  return oid ? *catalog.find_role(*oid) : everyone();
}

void require_known_grants(const CatalogRole& role, const CatalogObjects& catalog) {
  if (role.oid != kNoOid && role.oid != catalog.current_role && !role.is_superuser &&
      !catalog.find_role(catalog.current_role)->is_superuser) {
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied for the rights of role {}",
                quote_for_message(role.name));
  }
}

bool has_column(const CatalogRelation& relation, Cell argument) {
  if (argument.type() == kSmallInt) {
    return relation.find_column(argument.as<int64_t>()) != nullptr;
  }
  relation.require_column(argument.as<std::string_view>());
  return true;
}

/// The arguments are perhaps a role, the object, perhaps a column, and the privileges.
template <ObjectKind Kind, Target Asked>
std::optional<bool> has_privilege(const Call& call, Cells arguments) {
  if (std::ranges::any_of(arguments.vectors,
                          [&](const Vector& each) { return each.is_null(arguments.row); })) {
    return std::nullopt;
  }
  const CatalogObjects& catalog = catalog_of(call.context);
  const size_t last = arguments.size() - 1;
  const size_t at_object = last - (Asked == Target::kOneColumn ? 2 : 1);

  const CatalogRole& role =
      at_object > 0 ? role_in(arguments[0], catalog) : *catalog.find_role(catalog.current_role);
  if (Kind == ObjectKind::kRelation) {
    require_known_grants(role, catalog);
  }
  const std::optional<Oid> object = object_in(arguments[at_object], Kind, catalog);
  const std::vector<Privilege> privileges =
      read_privileges(arguments[last].as<std::string_view>(), privileges_on(Kind, Asked));
  if (object && Asked == Target::kSequence) {
    throw Error(sqlstate::kWrongObjectType, "{} is not a sequence",
                quote_for_message(catalog.find_relation(*object)->name));
  }
  if (!object || (Asked == Target::kOneColumn &&
                  !has_column(*catalog.find_relation(*object), arguments[last - 1]))) {
    return std::nullopt;
  }
  return std::ranges::any_of(privileges, [&](const Privilege& privilege) {
    return holds(role, privilege, Kind, *object, catalog);
  });
}

/// The reference page shows only the signatures that take names.
template <ObjectKind Kind, Target Asked = Target::kWhole>
void add_inquiry(FunctionList& table, std::string_view name, std::string_view summary) {
  constexpr Kernel kKernel = vectorize<has_privilege<Kind, Asked>>;
  const auto add = [&](std::initializer_list<Type> parameters) {
    const bool takes_names =
        std::ranges::all_of(parameters, [](Type type) { return type == kText || type == kPgName; });
    table.define(name, takes_names ? summary : "").scalar(parameters, kBoolean, kKernel);
    table.as_reading_catalog();
  };
  for (const Type object : {Kind == ObjectKind::kRole ? kPgName : kText, kOid}) {
    if constexpr (Asked == Target::kOneColumn) {
      for (const Type column : {kText, kSmallInt}) {
        add({object, column, kText});
        add({kPgName, object, column, kText});
        add({kOid, object, column, kText});
      }
    } else {
      add({object, kText});
      add({kPgName, object, kText});
      add({kOid, object, kText});
    }
  }
}

}  // namespace

void add_privilege_functions(FunctionList& table) {
  table.begin_topic("Privileges");
  add_inquiry<ObjectKind::kRelation>(
      table, "has_table_privilege",
      "Whether the user, or the one given first, has any of these privileges. Oids may stand for "
      "the names.");
  add_inquiry<ObjectKind::kRelation, Target::kAnyColumn>(table, "has_any_column_privilege",
                                                         "The same: rights are on whole tables.");
  add_inquiry<ObjectKind::kRelation, Target::kOneColumn>(table, "has_column_privilege",
                                                         "The same, if the table has that column.");
  add_inquiry<ObjectKind::kRelation, Target::kSequence>(
      table, "has_sequence_privilege", "An error for a table: there are no sequences.");
  add_inquiry<ObjectKind::kSchema>(table, "has_schema_privilege", "The same for a schema.");
  add_inquiry<ObjectKind::kDatabase>(table, "has_database_privilege", "For the database.");
  add_inquiry<ObjectKind::kSignature>(table, "has_function_privilege", "For a function.");
  add_inquiry<ObjectKind::kType>(table, "has_type_privilege", "For a type.");
  add_inquiry<ObjectKind::kLanguage>(table, "has_language_privilege", "For a language.");
  add_inquiry<ObjectKind::kTablespace>(table, "has_tablespace_privilege", "For a tablespace.");
  add_inquiry<ObjectKind::kRole>(table, "pg_has_role",
                                 "Whether the user is that role, or an admin of all tables.");
}

}  // namespace winnow
