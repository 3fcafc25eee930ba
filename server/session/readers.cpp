#include "server/session/readers.h"

#include <algorithm>

#include "core/error.h"

namespace winnow {

bool Reader::may_hold(TableId table, uint64_t retiring_commit) const {
  return commit_number < retiring_commit && (!tables || std::ranges::count(*tables, table) > 0);
}

std::string Reader::describe() const {
  const std::chrono::duration<double> age = std::chrono::steady_clock::now() - since;
  const char* kind = is_backup ? "the backup" : tables ? "a statement" : "the open transaction";
  return fmt::format(
      "{} of session {} (user {}{}, for {:.0f} s)", kind, session_id, quote_for_message(user_name),
      application_name.empty() ? "" : ", application " + quote_for_message(application_name),
      age.count());
}

Readers::Entry::Entry(Readers& readers, Reader reader) : readers_(readers) {
  const std::lock_guard lock(readers.mutex_);
  reader_ = readers.readers_.insert(readers.readers_.end(), std::move(reader));
}

Readers::Entry::~Entry() {
  const std::lock_guard lock(readers_.mutex_);
  readers_.readers_.erase(reader_);
}

std::list<Reader> Readers::list() const {
  const std::lock_guard lock(mutex_);
  return readers_;
}

}  // namespace winnow
