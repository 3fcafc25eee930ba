#include <random>

#include <gtest/gtest.h>

#include "core/error.h"
#include "core/text.h"
#include "core/text_form.h"
#include "server/http/file_frames.h"
#include "server/http/message_parser.h"
#include "server/json.h"
#include "server/network/loopback.h"
#include "server/postgres/binary_form.h"
#include "server/printable.h"

namespace winnow {
namespace {

std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (; !hex.empty(); hex.remove_prefix(2)) {
    bytes += static_cast<char>(hex_digit_value(hex[0]) * 16 + hex_digit_value(hex[1]));
  }
  return bytes;
}

struct BinarySample {
  Type type;
  std::string_view text;
  std::string_view hex;
};

/// What PostgreSQL 15's send functions give.
constexpr BinarySample kBinarySamples[] = {
    {kSmallInt, "-2", "fffe"},
    {kDouble, "1.5", "3ff8000000000000"},
    {kNumeric, "0.00", "0000000000000002"},
    {kNumeric, "10000", "00010001000000000001"},
    {kNumeric, "-12345.678", "0003000140000003000109291a7c"},
    {kNumeric, "0.00001", "0001fffe0000000503e8"},
    {kInet, "10.1.2.3/8", "020800040a010203"},
    {kInet, "::1", "0380001000000000000000000000000000000001"},
    {kTimestamp, "1999-12-31 23:59:59.999999", "ffffffffffffffff"},
    {kTimestampTz, "-infinity", "8000000000000000"},
    {kText.array(), "{}", "000000000000000000000019"},
    {kSmallInt.array(), "{7,NULL}", "0000000100000001000000150000000200000001000000020007ffffffff"},
};

TEST(BinaryForm, MatchesPostgres) {
  for (const auto& [type, text, hex] : kBinarySamples) {
    std::string bytes;
    postgres::format_binary(Vector::constant(parse_value(text, type, {}), 1), 0, bytes);
    EXPECT_EQ(bytes, from_hex(hex)) << text;
    EXPECT_EQ(format_value(postgres::parse_binary(from_hex(hex), type), {}), text);
  }
}

TEST(BinaryForm, DamagedBytesGiveAValueOrAClientError) {
  std::mt19937 random(1);
  for (const auto& [type, text, hex] : kBinarySamples) {
    for (int round = 0; round < 200; ++round) {
      std::string bytes = from_hex(hex);
      bytes[random() % bytes.size()] = static_cast<char>(random());
      bytes.resize(bytes.size() - random() % 2);
      try {
        EXPECT_FALSE(format_value(postgres::parse_binary(bytes, type), {}).empty());
      } catch (const Error& error) {
        EXPECT_NE(error.state(), sqlstate::kInternalError) << text << ": " << error.message();
      }
    }
  }
}

TEST(MessageParser, ReadsAChunkedBodyHoweverItIsCut) {
  constexpr std::string_view kRequest =
      "POST /x HTTP/1.1\r\nA: 1\r\na: 2\r\nTransfer-Encoding: chunked\r\n\r\n"
      "2\r\nab\r\n3;extension\r\ncde\r\n0\r\nTrailer: 1\r\n\r\n";
  for (size_t step = 1; step <= kRequest.size(); ++step) {
    http::MessageParser parser(http::MessageParser::Kind::kRequest);
    std::string pending;
    std::string body;
    for (size_t offset = 0; offset < kRequest.size(); offset += step) {
      std::string_view input = pending.append(kRequest.substr(offset, step));
      for (bool has_more = parser.read_head(input); has_more;) {
        const std::string_view piece = parser.read_body(input);
        body += piece;
        has_more = !piece.empty();
      }
      pending.erase(0, pending.size() - input.size());
    }
    EXPECT_TRUE(parser.is_done()) << step;
    EXPECT_EQ(body, "abcde") << step;
    EXPECT_EQ(parser.head().field("a"), "1, 2");
    EXPECT_EQ(parser.head().field("trailer"), std::nullopt);
  }
}

TEST(FileFrames, AreFoundHoweverTheBodyIsCut) {
  using enum http::FileFrame::Kind;
  std::string body;
  for (const http::FileFrame& frame : std::initializer_list<http::FileFrame>{
           {kName, "one"}, {kData, "abc"}, {kData, ""}, {kData, "d"}, {kName, "two"}}) {
    body.append(http::frame_header(frame)).append(frame.bytes);
  }

  for (size_t step = 1; step <= body.size(); ++step) {
    http::FileFrameReader reader;
    std::string found;
    for (size_t offset = 0; offset < body.size(); offset += step) {
      std::string_view input = std::string_view(body).substr(offset, step);
      while (const auto frame = reader.next(input)) {
        found += frame->kind == kName ? fmt::format("<{}>", frame->bytes) : frame->bytes;
      }
    }
    reader.finish();
    EXPECT_EQ(found, "<one>abcd<two>") << step;
  }
}

TEST(FileFrames, ACutOrUnknownFrameIsAnError) {
  http::FileFrameReader reader;
  std::string_view cut("D\0\0\0\2a", 6);
  EXPECT_EQ(reader.next(cut)->bytes, "a");
  EXPECT_THROW(reader.finish(), Error);

  std::string_view unknown = "a,b,c\n";
  EXPECT_THROW(http::FileFrameReader().next(unknown), Error);
}

TEST(Escapes, LeaveNoControlCharacterOrInvalidByte) {
  constexpr std::string_view kAwkward = "é\"\\\n\x1b\x7f\xc2\x9b\xff";
  EXPECT_EQ(printable(kAwkward), R"(é"\\n\x1b\x7f\xc2\x9b\xff)");

  std::string json;
  append_json_string(kAwkward, json);
  EXPECT_EQ(json, "\"é\\\"\\\\\\n\\u001b\\u007f\xc2\x9b\\ufffd\"");
}

TEST(Loopback, IsKnownWithoutResolvingAName) {
  for (const char* host : {"localhost", "127.0.0.1", "127.8.9.10", "::1"}) {
    EXPECT_TRUE(is_loopback(host)) << host;
  }
  for (const char* host : {"", "0.0.0.0", "::", "192.0.2.1", "127.0.0.1/8", "localhost.example"}) {
    EXPECT_FALSE(is_loopback(host)) << host;
  }
}

}  // namespace
}  // namespace winnow
