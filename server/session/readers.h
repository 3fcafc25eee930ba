#pragma once

#include <chrono>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "storage/schema.h"

namespace winnow {

/// A statement, a transaction or a backup that holds a snapshot, and so keeps files on the disk.
struct Reader {
  int32_t session_id = 0;
  std::string user_name;
  std::string application_name;
  uint64_t commit_number = 0;
  /// Those that a statement reads. The others hold them all.
  std::optional<std::vector<TableId>> tables;
  bool is_backup = false;
  std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();

  /// Whether it may need a partition of the table that this commit has retired.
  bool may_hold(TableId table, uint64_t retiring_commit) const;
  /// For a message.
  std::string describe() const;
};

/// All the readers that there are, so that VACUUM can say whom it waits for. Thread-safe.
class Readers {
 public:
  /// Is listed for as long as it lives.
  class Entry {
   public:
    Entry(Readers& readers, Reader reader);
    ~Entry();

    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;

    uint64_t commit_number() const { return reader_->commit_number; }

   private:
    Readers& readers_;
    std::list<Reader>::iterator reader_;
  };

  std::list<Reader> list() const;

 private:
  mutable std::mutex mutex_;
  std::list<Reader> readers_;  ///< Guarded by mutex_.
};

}  // namespace winnow
