#include "functions/function_list.h"

#include <algorithm>

namespace winnow {

FunctionList& FunctionList::define(std::string_view name, std::string_view summary) {
  return define_names({name}, summary);
}

FunctionList& FunctionList::define_names(std::initializer_list<std::string_view> names,
                                         std::string_view summary) {
  names_ = names;
  summary_ = summary;
  return *this;
}

FunctionList& FunctionList::scalar(std::initializer_list<Type> parameters, Type result,
                                   Kernel kernel) {
  return add({.name = {}, .parameters = parameters, .result = result, .kernel = kernel});
}

FunctionList& FunctionList::aggregate(std::initializer_list<Type> parameters, Type result,
                                      Function::MakeAccumulator make) {
  return add({.name = {}, .parameters = parameters, .result = result, .make_accumulator = make});
}

FunctionList& FunctionList::row_set(std::initializer_list<Type> parameters, Type result,
                                    Function::MakeGenerator make) {
  return add({.name = {}, .parameters = parameters, .result = result, .make_generator = make});
}

FunctionList& FunctionList::window(std::initializer_list<Type> parameters, Type result,
                                   Function::WindowKernel kernel) {
  return add({.name = {}, .parameters = parameters, .result = result, .window_kernel = kernel});
}

FunctionList& FunctionList::add(Function signature) {
  signature.topic = topic_;
  signature.summary = summary_;
  for (const std::string_view name : names_) {
    signature.name = name;
    functions.push_back(signature);
  }
  return *this;
}

template <typename Change>
FunctionList& FunctionList::qualify(Change change) {
  std::ranges::for_each(std::span(functions).last(names_.size()), change);
  return *this;
}

FunctionList& FunctionList::as_volatile() {
  return qualify([](Function& function) { function.is_volatile = true; });
}

FunctionList& FunctionList::as_reading_catalog() {
  return qualify([](Function& function) { function.reads_catalog = true; });
}

FunctionList& FunctionList::as_variadic() {
  return qualify([](Function& function) { function.is_variadic = true; });
}

FunctionList& FunctionList::as_ordered_set() {
  return qualify([](Function& function) { function.is_ordered_set = true; });
}

FunctionList& FunctionList::as_order_sensitive() {
  return qualify([](Function& function) { function.is_order_sensitive = true; });
}

FunctionList& FunctionList::with_columns(std::initializer_list<Function::Column> columns) {
  return qualify([&](Function& function) { function.columns = columns; });
}

FunctionList& FunctionList::with_omissible(size_t count) {
  for (Function shorter = functions.back(); count > 0; --count) {
    shorter.parameters.pop_back();
    add(shorter);
  }
  return *this;
}

}  // namespace winnow
