// What clients ask of the server beside its catalog, and of the kinds of object that it has none
// of.

#include <limits>

#include "core/text.h"
#include "core/time/timestamp.h"
#include "core/types/array.h"
#include "functions/catalog/catalog_objects.h"
#include "functions/scalar/vectorize.h"
#include "functions/set/generate.h"
#include "functions/text/keywords.h"
#include "functions/topics.h"

namespace winnow {
namespace {

std::string current_schemas(bool with_implicit) {
  ArrayWriter names(kPgName);
  for (const FixedObject& schema : fixed::kSearchPath) {
    if (with_implicit || schema.oid != fixed::kPgCatalog.oid) {
      names.add(schema.name);
    }
  }
  return std::move(names).finish();
}

/// An xid is the low half of a commit's number.
int64_t commits_since(const Call& call, int64_t xid) {
  const uint64_t next = catalog_of(call.context).commit_number + 1;
  return xid == 0 ? std::numeric_limits<int32_t>::max() : static_cast<int32_t>(next - xid);
}

const int64_t kProcessStart = current_time();

int64_t server_start_time() {
  return kProcessStart;
}

std::string_view server_encoding() {
  return fixed::kEncoding.name;
}

std::string_view encoding_name(int64_t number) {
  if (number != fixed::kEncoding.oid) {
    throw not_supported("an encoding other than UTF8");
  }
  return fixed::kEncoding.name;
}

int64_t encoding_number(std::string_view name) {
  if (!equals_ignoring_case(name, fixed::kEncoding.name) && !equals_ignoring_case(name, "UTF-8")) {
    throw not_supported("an encoding other than UTF8");
  }
  return fixed::kEncoding.oid;
}

NextRow list_keyword_rows() {
  return [next = keywords().begin()](std::span<VectorBuilder> columns) mutable {
    if (next == keywords().end()) {
      return false;
    }
    columns[0].append(next->word);
    columns[1].append(std::string_view(&next->category, 1));
    columns[2].append(next->is_bare_label);
    columns[3].append(next->category_name);
    columns[4].append<std::string_view>(next->is_bare_label ? "can be bare label" : "requires AS");
    ++next;
    return true;
  };
}

NextRow options_to_table(ArrayView options) {
  return [next = options.begin()](std::span<VectorBuilder> columns) mutable {
    if (next == ArrayView::end()) {
      return false;
    }
    if ((*next).is_null()) {
      throw Error(sqlstate::kNullValueNotAllowed, "null array element not allowed in this context");
    }
    const auto option = (*next).as<std::string_view>();
    const size_t equals = option.find('=');
    columns[0].append(option.substr(0, equals));
    equals == option.npos ? columns[1].append_null() : columns[1].append(option.substr(equals + 1));
    ++next;
    return true;
  };
}

/// The zero of the result's type: false, no oid, or an empty text.
Vector always_zero(const Call& call) {
  return with_physical(call.result_type, [&]<typename T>() {
    return Vector::constant(Value::of(call.result_type, T()), call.size);
  });
}

Vector always_null(const Call& call) {
  return Vector::constant(Value(call.result_type), call.size);
}

NextRow no_rows() {
  return nullptr;
}

/// Each answers as PostgreSQL does for an oid that is of no such object.
void add_functions_of_absent_objects(FunctionList& table) {
  constexpr std::string_view kNone = "NULL: there are none.";
  table.define("col_description", "NULL: columns have no comments.")
      .scalar({kOid, kInteger}, kText, always_null);
  table.define("shobj_description", "NULL: nor have roles and databases.")
      .scalar({kOid, kPgName}, kText, always_null);
  table.define("pg_stat_get_numscans", "NULL: scans are not counted by table.")
      .scalar({kOid}, kBigInt, always_null);
  table.define("pg_relation_filepath", "NULL: `system.partitions` has the paths.")
      .scalar({kRegClass}, kText, always_null);
  table.define("pg_get_indexdef", kNone)
      .scalar({kOid}, kText, always_null)
      .scalar({kOid, kInteger, kBoolean}, kText, always_null);
  table.define_names({"pg_get_constraintdef", "pg_get_triggerdef", "pg_get_ruledef"}, kNone)
      .scalar({kOid, kBoolean}, kText, always_null)
      .with_omissible(1);
  table
      .define_names(
          {"pg_get_function_sqlbody", "pg_get_partkeydef", "pg_get_partition_constraintdef",
           "pg_get_statisticsobjdef", "pg_get_statisticsobjdef_columns"},
          kNone)
      .scalar({kOid}, kText, always_null);
  table
      .define_names(
          {"pg_conversion_is_visible", "pg_opclass_is_visible", "pg_opfamily_is_visible",
           "pg_statistics_obj_is_visible", "pg_ts_config_is_visible", "pg_ts_dict_is_visible",
           "pg_ts_parser_is_visible", "pg_ts_template_is_visible"},
          kNone)
      .scalar({kOid}, kBoolean, always_null);
  table.define("pg_indexam_has_property", kNone).scalar({kOid, kText}, kBoolean, always_null);

  table.define("pg_relation_is_publishable", "False.").scalar({kRegClass}, kBoolean, always_zero);
  table.define("pg_is_in_recovery", "False.").scalar({}, kBoolean, always_zero);
  table.define("pg_is_other_temp_schema", "False.").scalar({kOid}, kBoolean, always_zero);
  table.define("pg_my_temp_schema", "0.").scalar({}, kOid, always_zero);
  table.define("pg_tablespace_location", "Empty.").scalar({kOid}, kText, always_zero);

  table.define("pg_partition_ancestors", "No rows.")
      .row_set({kRegClass}, kRegClass, generate<no_rows>)
      .with_columns({{"relid", kRegClass}});
  table.define("pg_available_extension_versions", "No rows.")
      .row_set({}, kPgName, generate<no_rows>)
      .with_columns({{"name", kPgName},
                     {"version", kText},
                     {"superuser", kBoolean},
                     {"trusted", kBoolean},
                     {"relocatable", kBoolean},
                     {"schema", kPgName},
                     {"requires", kPgName.array()},
                     {"comment", kText}});
  table.define("pg_available_extensions", "No rows.")
      .row_set({}, kPgName, generate<no_rows>)
      .with_columns({{"name", kPgName}, {"default_version", kText}, {"comment", kText}});
}

}  // namespace

void add_server_functions(FunctionList& table) {
  table.define("current_schemas", "`{public}`, or with `true`, `{pg_catalog,public}`.")
      .scalar({kBoolean}, kPgName.array(), vectorize<current_schemas>);
  table.define_names({"getdatabaseencoding", "pg_client_encoding"}, "`UTF8`.")
      .scalar({}, kPgName, vectorize<server_encoding>);
  table.define("pg_encoding_to_char", "`UTF8` for its number, 6.")
      .scalar({kInteger}, kPgName, vectorize<encoding_name>);
  table.define("pg_char_to_encoding", "The reverse.")
      .scalar({kPgName}, kInteger, vectorize<encoding_number>);
  table.define("pg_postmaster_start_time", "When the server started.")
      .scalar({}, kTimestampTz, vectorize<server_start_time>);
  table.define("age", "How many commits ago an `xmin` was.")
      .scalar({kXid}, kInteger, vectorize<commits_since>)
      .as_reading_catalog();
  table.define("pg_get_keywords", "PostgreSQL's keywords.")
      .row_set({}, kText, generate<list_keyword_rows>)
      .with_columns({{"word", kText},
                     {"catcode", kPgChar},
                     {"barelabel", kBoolean},
                     {"catdesc", kText},
                     {"baredesc", kText}});
  table.define("pg_options_to_table", "Options such as `reloptions` as rows.")
      .row_set({kText.array()}, kText, generate<options_to_table>)
      .with_columns({{"option_name", kText}, {"option_value", kText}});
  add_functions_of_absent_objects(table);
}

}  // namespace winnow
