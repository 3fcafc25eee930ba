#include "server/http/backup_exchange.h"

#include <utility>

#include <spdlog/spdlog.h>

#include "core/time/timestamp.h"
#include "server/access/rights.h"
#include "server/http/file_frames.h"
#include "storage/backup/backup_source.h"

namespace winnow::http {
namespace {

class FramingSink final : public BackupSink {
 public:
  explicit FramingSink(std::string& out) : out_(out) {}

  void begin_file(std::string_view path) override { write({FileFrame::Kind::kName, path}); }
  void append(std::string_view bytes) override { write({FileFrame::Kind::kData, bytes}); }

 private:
  void write(const FileFrame& frame) { out_.append(frame_header(frame)).append(frame.bytes); }

  std::string& out_;
};

/// It is listed as a session with one statement, so that it can be seen and cancelled.
class BackupExchange final : public Exchange {
 public:
  BackupExchange(const Client& client, Engine& engine)
      : engine_(engine),
        client_(client),
        settings_(engine.settings()),
        memory_("max_server_memory", SIZE_MAX, &engine.memory()),
        watch_(*client.interruption, std::chrono::milliseconds(0)),
        ticket_(engine.queue(), engine.pool(), settings_->limits, watch_),
        session_(engine.activity(), client_),
        statement_(session_, "BACKUP", current_time(), /*is_cursor=*/false, memory_, ticket_) {}

  void receive(std::string_view piece) override {
    reservation_.grow(piece.size());
    offer_ += piece;
  }

  Response respond() override {
    Response piece;
    piece.content_type = kFileFramesType;
    FramingSink sink(piece.body);
    try {
      watch_.check();
      BackupSource& source = source_ ? *source_ : start();
      if (source.advance(sink)) {
        // Even empty, so that neither a proxy nor the client takes a long comparison for a hang.
        sink.append("");
        piece.ending = Response::Ending::kContinued;
      } else {
        spdlog::info("sent a backup of commit {} to {}", as_reader_->commit_number(),
                     client_.address);
      }
    } catch (...) {
      if (!has_begun_) {
        throw;
      }
      const Error error = current_error();
      engine_.note_failure(error);
      sink.begin_file(kBackupErrorFile);
      sink.append(error_response(error).body);
      piece.ending = Response::Ending::kBrokenOff;
    }
    has_begun_ = true;
    return piece;
  }

 private:
  BackupSource& start() {
    BackupListing offer = read_offer();
    Checkpoint checkpoint = engine_.database().checkpoint();
    reservation_.grow(checkpoint.catalog.sqlite_file.size());
    as_reader_.emplace(engine_.readers(), Reader{session_.key().id, client_.login.user_name, "",
                                                 checkpoint.snapshot->commit_number, std::nullopt,
                                                 /*is_backup=*/true});
    statement_.set_awaits_client(false);
    return source_.emplace(std::move(checkpoint), engine_.database().store().files,
                           std::move(offer));
  }

  BackupListing read_offer() {
    try {
      return offer_.empty() ? BackupListing() : BackupListing::decode(std::exchange(offer_, ""));
    } catch (const Error& error) {
      throw Error(sqlstate::kProtocolViolation, "the body is not the listing of a backup: {}",
                  error.message())
          .with_hint("This route serves `winnow backup`.");
    }
  }

  Engine& engine_;
  Client client_;
  std::shared_ptr<const Settings> settings_;
  MemoryAccount memory_;
  MemoryReservation reservation_{memory_};
  StatementWatch watch_;
  QueryQueue::Ticket ticket_;  ///< Never run: a backup takes no query's place.
  Activity::ListedSession session_;
  Activity::ListedStatement statement_;

  std::string offer_;
  std::optional<Readers::Entry> as_reader_;  ///< Outlasts the snapshot that it stands for.
  std::optional<BackupSource> source_;
  bool has_begun_ = false;  ///< A piece has gone, and the status with it.
};

}  // namespace

std::unique_ptr<Exchange> start_backup(const Request& request, const Services& services) {
  if (!is_superuser(request.user)) {
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied for a backup")
        .with_hint("It holds every table, so it needs an admin who is not limited to some.");
  }
  return std::make_unique<BackupExchange>(request.client, services.engine);
}

}  // namespace winnow::http
