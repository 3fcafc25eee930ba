#include "server/ingest/file_layout.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/text.h"
#include "server/ingest/csv_reader.h"
#include "server/ingest/json_lines_reader.h"

namespace winnow {
namespace {

using namespace std::string_view_literals;

constexpr size_t kSampledRows = 100;
constexpr std::string_view kDelimiters = ",\t;|";

Error unreadable(std::string_view form, std::string_view remedy) {
  return Error(sqlstate::kFeatureNotSupported, "the input is {}, which cannot be loaded", form)
      .with_hint(std::string(remedy));
}

void refuse_binary_forms(std::string_view head) {
  struct Signature {
    std::string_view bytes;
    std::string_view form;
    std::string_view remedy;
  };
  constexpr std::string_view kExport = "Export it as CSV or JSON Lines.";
  constexpr std::string_view kFromUtf16 = "Pipe it through: iconv -f UTF-16 -t UTF-8";
  constexpr std::array<Signature, 10> kSignatures = {{
      {"\x1F\x8B", "compressed with gzip", "Pipe it through: gzip -dc"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd", "Pipe it through: zstd -dc"},
      {"\xFD\x37zXZ", "compressed with xz", "Pipe it through: xz -dc"},
      {"BZh91AY", "compressed with bzip2", "Pipe it through: bzip2 -dc"},
      {"PK\x03\x04", "a zip archive or a spreadsheet", kExport},
      {"PAR1\x15", "a Parquet file", kExport},
      {"\x1E{", "a JSON text sequence", R"(Pipe it through: tr -d '\036')"},
      {"\xFF\xFE\0\0"sv, "encoded in UTF-32", "Pipe it through: iconv -f UTF-32 -t UTF-8"},
      {"\xFF\xFE", "encoded in UTF-16", kFromUtf16},
      {"\xFE\xFF", "encoded in UTF-16", kFromUtf16},
  }};
  for (const Signature& signature : kSignatures) {
    if (head.starts_with(signature.bytes)) {
      throw unreadable(signature.form, signature.remedy);
    }
  }

  // Without a byte-order mark, UTF-16 shows as a NUL beside each ASCII character.
  if (head.size() >= 4 && (head[0] == '\0') != (head[1] == '\0') &&
      (head[0] == '\0') == (head[2] == '\0') && (head[1] == '\0') == (head[3] == '\0')) {
    throw unreadable("encoded in UTF-16", kFromUtf16);
  }
}

/// The first lines that are not blank, trimmed.
std::vector<std::string_view> first_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (text = trim(text); !text.empty() && lines.size() < kSampledRows; text = trim(text)) {
    const size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(trim(text.substr(0, end)));
    text.remove_prefix(end);
  }
  return lines;
}

void refuse_other_json(const std::vector<std::string_view>& lines) {
  if (lines.empty()) {
    return;
  }
  const std::string_view first = lines.front();
  if (first.starts_with('[')) {
    // A line of a plain log may begin with a bracket too.
    const std::string_view rest = trim(first.substr(1));
    const bool numbers = rest.find_first_not_of("0123456789.-, ]") == std::string_view::npos;
    if (numbers || rest.starts_with('{') || rest.starts_with('[') || rest.starts_with('"')) {
      throw unreadable("a JSON array", "Write one object a line, or pipe it through: jq -c '.[]'");
    }
  }
  if (first.starts_with('{') && !first.ends_with('}') && lines.size() > 1 &&
      lines[1].starts_with('"')) {
    throw unreadable("pretty-printed JSON", "Write one object a line, or pipe it through: jq -c .");
  }
}

/// Later lines count too, so that a damaged first line is an error and not a CSV header.
bool is_json_lines(const std::vector<std::string_view>& lines) {
  const size_t objects = std::ranges::count_if(
      lines, [](std::string_view line) { return line.starts_with("{\"") && line.ends_with('}'); });
  return !lines.empty() && (lines.front().starts_with('{') || 2 * objects >= lines.size());
}

char detect_delimiter(std::string_view text) {
  const Chunk head(std::string(text), 1, 0);
  char best = kDelimiters.front();
  std::tuple<size_t, bool, size_t> best_merit;
  for (const char delimiter : kDelimiters) {
    const std::vector<SampledRow> rows =
        sample_csv_rows(head, {.delimiter = delimiter}, kSampledRows);
    const size_t width = rows.empty() ? 0 : rows.front().cells.size();
    const size_t split =
        std::ranges::count_if(rows, [](const SampledRow& row) { return row.cells.size() > 1; });
    const size_t agreeing = std::ranges::count_if(
        rows, [&](const SampledRow& row) { return width > 1 && row.cells.size() == width; });

    // One that splits most rows but not the first still beats none, so that a title above the
    // header is an error and not the name of a single column. Tabs are seldom there by chance.
    const std::tuple merit(agreeing, delimiter == '\t', width);
    if ((agreeing > 0 || 2 * split > rows.size()) && merit > best_merit) {
      best = delimiter;
      best_merit = merit;
    }
  }
  return best;
}

/// Whether a space follows every delimiter of the first line, and as many in most lines.
bool is_spaced(const std::vector<std::string_view>& lines, char delimiter) {
  const size_t wanted = lines.empty() ? 0 : std::ranges::count(lines.front(), delimiter);
  const auto has_spaces = [&](std::string_view line) {
    size_t spaced = 0;
    for (size_t at = 0; at < line.size(); ++at) {
      // Lines are trimmed, so the last delimiter may have lost its space.
      spaced += line[at] == delimiter && (at + 1 == line.size() || line[at + 1] == ' ') ? 1 : 0;
    }
    return spaced >= wanted;
  };
  return wanted > 0 && has_spaces(lines.front()) &&
         2 * std::ranges::count_if(lines, has_spaces) > std::ssize(lines);
}

}  // namespace

InputFormat parse_input_format(std::string_view name) {
  if (name == "ndjson" || name == "jsonl" || name == "json") {
    return InputFormat::kJsonLines;
  }
  if (name == "csv") {
    return InputFormat::kCsv;
  }
  if (name == "tsv") {
    return InputFormat::kTsv;
  }
  throw Error(sqlstate::kInvalidParameterValue, "unknown input format {}", quote_for_message(name))
      .with_hint("The formats are ndjson, csv and tsv.");
}

FileLayout detect_layout(std::string_view head, std::optional<InputFormat> format) {
  refuse_binary_forms(head);
  const std::string_view text = without_byte_order_mark(head);
  const std::vector<std::string_view> lines = first_lines(text);
  if (lines.empty() && head.size() >= kHeadBytes && !format) {
    throw unreadable("blank for too long to tell its format", "Remove the blank lines.");
  }

  FileLayout layout;
  if (!format || format == InputFormat::kJsonLines) {
    refuse_other_json(lines);
    if (format || is_json_lines(lines)) {
      return layout;
    }
  }
  const char delimiter = format == InputFormat::kTsv ? '\t' : detect_delimiter(text);
  layout.csv = {.delimiter = delimiter, .is_spaced = is_spaced(lines, delimiter)};
  return layout;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  while (text.starts_with(kMark)) {
    text.remove_prefix(kMark.size());
  }
  return text;
}

std::unique_ptr<RowReader> open_reader(const Chunk& chunk, const FileLayout& layout) {
  return layout.csv ? open_csv_reader(chunk, layout) : open_json_lines_reader(chunk);
}

}  // namespace winnow
