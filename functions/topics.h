#pragma once

#include "functions/function_list.h"

/// The parts of the function table, each in a file of its own.
namespace winnow {

void add_comparisons(FunctionList& table);
void add_conditionals(FunctionList& table);
void add_arithmetic(FunctionList& table);
void add_mathematics(FunctionList& table);
void add_text_functions(FunctionList& table);
void add_formatting_functions(FunctionList& table);
void add_like_operators(FunctionList& table);
void add_regex_functions(FunctionList& table);
void add_token_functions(FunctionList& table);
void add_encoding_functions(FunctionList& table);
void add_time_arithmetic(FunctionList& table);
void add_time_fields(FunctionList& table);
void add_time_conversions(FunctionList& table);
void add_number_patterns(FunctionList& table);
void add_network_functions(FunctionList& table);
void add_array_functions(FunctionList& table);
void add_jsonb_functions(FunctionList& table);
void add_json_functions(FunctionList& table);
void add_bloom_functions(FunctionList& table);
void add_series(FunctionList& table);
void add_system_functions(FunctionList& table);
void add_session_functions(FunctionList& table);
void add_object_functions(FunctionList& table);
void add_key_functions(FunctionList& table);
void add_server_functions(FunctionList& table);
void add_privilege_functions(FunctionList& table);
void add_casts(FunctionList& table);
void add_basic_aggregates(FunctionList& table);
void add_list_aggregates(FunctionList& table);
void add_ordered_set_aggregates(FunctionList& table);
void add_statistical_aggregates(FunctionList& table);
void add_window_functions(FunctionList& table);

}  // namespace winnow
