#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// How a load or a backup puts named files of unknown lengths into one body. The body is a series
/// of frames, each a kind byte, a 32-bit big-endian length and that many bytes.
namespace winnow::http {

inline constexpr std::string_view kFileFramesType = "application/x-winnow-files";

struct FileFrame {
  enum class Kind : char {
    kName = 'N',  ///< Starts a file, and names it.
    kData = 'D',  ///< The file's next bytes.
  };

  Kind kind;
  std::string_view bytes;
};

/// What goes before the frame's bytes.
std::string frame_header(const FileFrame& frame);

/// Finds the frames in a body that is cut anywhere. Throws 08P01 for a malformed one.
class FileFrameReader {
 public:
  /// Takes from the front of `input` a whole name, or as much of a frame's data as is there.
  /// Returns nothing once `input` is used up. The bytes are valid until the next call.
  std::optional<FileFrame> next(std::string_view& input);
  /// Throws if the body has ended inside a frame.
  void finish() const;

 private:
  /// Moves input to pending_ until that has `size` bytes, and returns whether it has.
  bool fill(size_t size, std::string_view& input);

  std::string pending_;  ///< The current frame's header, and then its name if it is one.
  size_t data_bytes_left_ = 0;
  std::string name_;
};

}  // namespace winnow::http
