#include "core/types/inet.h"
#include "functions/scalar/vectorize.h"
#include "functions/topics.h"

namespace winnow {
namespace {

template <bool OrEquals>
bool contains(std::string_view outer, std::string_view inner) {
  const Inet network = Inet::decode(outer);
  const Inet member = Inet::decode(inner);
  return network.contains_or_equals(member) &&
         (OrEquals || network.prefix_bits < member.prefix_bits);
}

template <bool OrEquals>
bool is_within(std::string_view inner, std::string_view outer) {
  return contains<OrEquals>(outer, inner);
}

bool overlaps(std::string_view left, std::string_view right) {
  return contains<true>(left, right) || is_within<true>(left, right);
}

std::string host(std::string_view bytes) {
  std::string text;
  Inet::decode(bytes).format_address(text);
  return text;
}

int64_t family(std::string_view bytes) {
  return Inet::decode(bytes).is_v6 ? 6 : 4;
}

int64_t masklen(std::string_view bytes) {
  return Inet::decode(bytes).prefix_bits;
}

}  // namespace

void add_network_functions(FunctionList& table) {
  table.functions.push_back({">>", {kInet, kInet}, kBoolean, vectorize<contains<false>>});
  table.functions.push_back({">>=", {kInet, kInet}, kBoolean, vectorize<contains<true>>});
  table.functions.push_back({"<<", {kInet, kInet}, kBoolean, vectorize<is_within<false>>});
  table.functions.push_back({"<<=", {kInet, kInet}, kBoolean, vectorize<is_within<true>>});
  table.functions.push_back({"&&", {kInet, kInet}, kBoolean, vectorize<overlaps>});
  table.functions.push_back({"host", {kInet}, kText, vectorize<host>});
  table.functions.push_back({"family", {kInet}, kInteger, vectorize<family>});
  table.functions.push_back({"masklen", {kInet}, kInteger, vectorize<masklen>});
}

}  // namespace winnow
