#include "tests/support/simulated_disk.h"

#include <algorithm>
#include <set>
#include <utility>

namespace winnow {

class SimulatedDisk::Files final : public FileStore {
 public:
  explicit Files(SimulatedDisk& disk) : disk_(disk) {}

  std::unique_ptr<FileWriter> create(const std::string& path) override {
    const auto lock = disk_.step(Room::kNeeded, path);
    WINNOW_CHECK(disk_.files_.try_emplace(path).second);
    return std::make_unique<Writer>(disk_, path);
  }

  void sync(std::span<const std::string> paths) override {
    for (const std::string& path : paths) {
      const auto lock = disk_.step(Room::kNeeded, path);
      disk_.find(path).is_synced = true;
      disk_.removed_.clear();
    }
  }

  void read(std::span<const ReadRequest> requests) override {
    const auto lock = disk_.step(Room::kNotNeeded, "some file");
    for (const auto& [path, offset, into] : requests) {
      const std::string& bytes = disk_.find(*path).bytes;
      if (offset + into.size() > bytes.size()) {
        throw Error(sqlstate::kDataCorrupted, "{} ends too soon", *path);
      }
      bytes.copy(into.data(), into.size(), offset);
    }
  }

  uint64_t size(const std::string& path) override {
    const auto lock = disk_.step(Room::kNotNeeded, path);
    return disk_.find(path).bytes.size();
  }

  std::vector<std::string> list(const std::string& folder) override {
    const auto lock = disk_.step(Room::kNotNeeded, folder);
    std::set<std::string> names;
    for (const auto& [path, file] : disk_.files_) {
      if (path.starts_with(folder + "/")) {
        const std::string rest = path.substr(folder.size() + 1);
        names.insert(rest.substr(0, rest.find('/')));
      }
    }
    return {names.begin(), names.end()};
  }

  // A folder goes a file at a time.
  void remove(const std::string& path) override {
    for (const std::string& each : disk_.paths()) {
      if (each == path || each.starts_with(path + "/")) {
        const auto lock = disk_.step(Room::kNotNeeded, each);
        disk_.removed_.insert(disk_.files_.extract(each));
      }
    }
  }

  void keep_spare_room(uint64_t /*bytes*/) override { disk_.step(Room::kNeeded, "spare-room"); }
  bool use_spare_room() override { return false; }

 private:
  class Writer final : public FileWriter {
   public:
    Writer(SimulatedDisk& disk, std::string path) : disk_(disk), path_(std::move(path)) {}

    void append(std::string_view bytes) override {
      const std::lock_guard lock(disk_.mutex_);
      const std::optional<Error> failure = disk_.next_failure(Room::kNeeded, path_);
      File& file = disk_.find(path_);
      file.is_synced = false;
      file.bytes += failure ? bytes.substr(0, disk_.random_() % (bytes.size() + 1)) : bytes;
      if (failure) {
        throw Error(*failure);
      }
    }

    void finish() override { disk_.step(Room::kNeeded, path_); }

   private:
    SimulatedDisk& disk_;
    std::string path_;
  };

  SimulatedDisk& disk_;
};

class SimulatedDisk::WatchedCatalog final : public Catalog {
 public:
  WatchedCatalog(SimulatedDisk& disk, std::unique_ptr<Catalog> real)
      : disk_(disk), real_(std::move(real)) {}

  void commit(const CatalogCommit& commit) override {
    after_step(Room::kNeeded).commit(commit);
    after_step(Room::kNeeded);
  }
  bool has_landed(const std::string& token) override {
    return after_step(Room::kNeeded).has_landed(token);
  }
  uint64_t last_commit_number() override {
    return after_step(Room::kNotNeeded).last_commit_number();
  }
  CatalogState load(uint64_t number) override { return after_step(Room::kNotNeeded).load(number); }
  std::optional<Receipt> find_receipt(TableId table, const std::string& key) override {
    return after_step(Room::kNotNeeded).find_receipt(table, key);
  }
  uint64_t reserve_ids(uint64_t count) override {
    return after_step(Room::kNeeded).reserve_ids(count);
  }
  void forget_history() override { after_step(Room::kNeeded).forget_history(); }
  void erase_history() override { after_step(Room::kNeeded).erase_history(); }
  std::vector<AuditEntry> load_audit() override {
    return after_step(Room::kNotNeeded).load_audit();
  }
  void settle_audit(const OldestDeletions& remaining, int64_t kept_since) override {
    after_step(Room::kNeeded).settle_audit(remaining, kept_since);
  }
  CatalogCopy copy() override { return after_step(Room::kNotNeeded).copy(); }
  void verify() override { after_step(Room::kNotNeeded).verify(); }

 private:
  Catalog& after_step(Room room) {
    disk_.step(room, "the catalog");
    return *real_;
  }

  SimulatedDisk& disk_;
  std::unique_ptr<Catalog> real_;
};

std::unique_ptr<FileStore> SimulatedDisk::open_files() {
  return std::make_unique<Files>(*this);
}

std::unique_ptr<Catalog> SimulatedDisk::watch(std::unique_ptr<Catalog> real) {
  return std::make_unique<WatchedCatalog>(*this, std::move(real));
}

void SimulatedDisk::plan(Fault fault, uint64_t steps) {
  const std::lock_guard lock(mutex_);
  plan_ = {fault, steps};
}

bool SimulatedDisk::heal() {
  const std::lock_guard lock(mutex_);
  const std::optional<Plan> plan = std::exchange(plan_, std::nullopt);
  return plan && plan->has_struck;
}

void SimulatedDisk::lose_unsynced() {
  const std::lock_guard lock(mutex_);
  for (auto& [path, file] : std::exchange(removed_, {})) {
    if (random_() % 2 == 0) {
      files_[path] = std::move(file);
    }
  }
  for (auto& [path, file] : std::exchange(files_, {})) {
    if (!file.is_synced) {
      if (random_() % 3 == 0) {
        continue;
      }
      const size_t size = file.bytes.size();
      file.bytes.resize(random_() % (size + 1));
      file.bytes.resize(random_() % 2 == 0 ? size : file.bytes.size());
    }
    files_[path] = {std::move(file.bytes), true};
  }
}

std::vector<std::string> SimulatedDisk::paths() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> paths(files_.size());
  std::ranges::transform(files_, paths.begin(), [](const auto& entry) { return entry.first; });
  return paths;
}

std::unique_lock<std::mutex> SimulatedDisk::step(Room room, const std::string& path) {
  std::unique_lock lock(mutex_);
  if (const std::optional<Error> failure = next_failure(room, path)) {
    throw Error(*failure);
  }
  return lock;
}

std::optional<Error> SimulatedDisk::next_failure(Room room, const std::string& path) {
  if (!plan_) {
    return std::nullopt;
  }
  if (plan_->steps > 0) {
    --plan_->steps;
    return std::nullopt;
  }
  const bool is_first = !std::exchange(plan_->has_struck, true);
  if (plan_->fault == Fault::kDiskFull && room == Room::kNeeded) {
    return Error(sqlstate::kDiskFull, "no room for {}", path);
  }
  if (plan_->fault == Fault::kPowerCut || (plan_->fault == Fault::kIoError && is_first)) {
    return Error(sqlstate::kIoError, "could not reach {}", path);
  }
  return std::nullopt;
}

SimulatedDisk::File& SimulatedDisk::find(const std::string& path) {
  const auto found = files_.find(path);
  if (found == files_.end()) {
    throw Error(sqlstate::kUndefinedFile, "there is no file {}", path);
  }
  return found->second;
}

}  // namespace winnow
