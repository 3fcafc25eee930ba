#pragma once

#include "functions/function_list.h"

/// The parts of the function table, each in the file of its name.
namespace winnow {

void add_comparisons(FunctionList& table);
void add_arithmetic(FunctionList& table);
void add_text_functions(FunctionList& table);
void add_time_arithmetic(FunctionList& table);
void add_time_fields(FunctionList& table);
void add_time_conversions(FunctionList& table);
void add_number_patterns(FunctionList& table);
void add_network_functions(FunctionList& table);
void add_system_functions(FunctionList& table);
void add_casts(FunctionList& table);
void add_basic_aggregates(FunctionList& table);

}  // namespace winnow
