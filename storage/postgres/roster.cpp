#include "storage/postgres/roster.h"

#include <sstream>

namespace winnow {

Roster::Roster(pq::Pool& pool, const CatalogSettings& settings)
    : pool_(pool), renewals_(settings, 1, settings.lease), lease_(settings.lease) {}

template <typename... Arguments>
std::vector<uint64_t> Roster::ask(const char* sql, const Arguments&... arguments) {
  return pool_.run([&](const pq::Pool::Loan& connection) {
    return pq::first_column_of(sql::Statement(*connection, sql).with(arguments...));
  });
}

uint64_t Roster::join(const std::string& name) {
  return ask("INSERT INTO servers (name, lease) VALUES (?, ? * interval '1 ms') RETURNING id", name,
             lease_.count())
      .at(0);
}

// A renewal that was given up on may arrive after a later one, and must not undo it.
bool Roster::renew(uint64_t server, uint64_t renewal, const Needs& needs) {
  return renewals_.run([&](const pq::Pool::Loan& connection) {
    return sql::Statement(*connection, R"(
        UPDATE servers SET renewed_at = clock_timestamp(), renewals = ?2,
                           newest_commit = ?3, oldest_commit = ?4, held_partitions = ?5,
                           leftovers = ?6
        WHERE id = ?1 AND renewals <= ?2 RETURNING id)")
        .with(server, renewal, needs.newest_commit, needs.oldest_commit,
              pq::array_of(needs.held_partitions), needs.leftovers)
        .next();
  });
}

void Roster::leave(uint64_t server) {
  ask("DELETE FROM servers WHERE id = ?", server);
}

// Nobody could renew while PostgreSQL was down. A row that is locked is of a server in its commit.
std::vector<std::string> Roster::evict() {
  return pool_.run([](const pq::Pool::Loan& connection) {
    sql::Statement evicted(*connection, R"(
      DELETE FROM servers WHERE id IN (
        SELECT id FROM servers WHERE greatest(renewed_at, pg_postmaster_start_time()) + lease < now()
        FOR UPDATE SKIP LOCKED)
      RETURNING name)");
    std::vector<std::string> names;
    while (evicted.next()) {
      names.push_back(evicted.text(0));
    }
    return names;
  });
}

std::optional<uint64_t> Roster::last_commit_for(uint64_t server) {
  const auto last =
      ask("SELECT (SELECT max(number) FROM commits) FROM servers WHERE id = ?", server);
  return last.empty() ? std::nullopt : std::optional(last.front());
}

std::vector<Member> Roster::list() {
  return pool_.run([](const pq::Pool::Loan& connection) {
    sql::Statement rows(*connection, R"(
      SELECT id, name, (extract(epoch FROM joined_at) * 1000000)::bigint,
             (extract(epoch FROM renewed_at) * 1000000)::bigint, renewals, newest_commit,
             array_to_string(held_partitions, ' '), leftovers
      FROM servers ORDER BY id)");
    std::vector<Member> members;
    while (rows.next()) {
      Member& member = members.emplace_back();
      member.id = rows.integer(0);
      member.name = rows.text(1);
      member.joined_at = rows.integer(2);
      member.renewed_at = rows.integer(3);
      member.renewals = rows.integer(4);
      member.commit_number = rows.integer(5);
      member.leftovers = rows.integer(7);
      std::istringstream held(rows.text(6));
      for (PartitionId id = 0; held >> id;) {
        member.held_partitions.push_back(id);
      }
    }
    return members;
  });
}

// The unique index keeps two from having it. The tickets only make that fair.
bool Roster::try_take_turn(ClaimId claim, TableId table) {
  return !ask(R"(
      WITH taken AS (
        INSERT INTO claims (server_id, number, kind, subject)
        SELECT id, ?2, 'turn', ?3 FROM servers
        WHERE id = ?1 AND coalesce((SELECT (server_id, number) = (?1, ?2::bigint) FROM claims
                                    WHERE kind = 'wait' AND subject = ?3::bigint
                                    ORDER BY ticket LIMIT 1), true)
        FOR KEY SHARE
        ON CONFLICT DO NOTHING RETURNING ticket)
      SELECT ticket FROM taken UNION ALL
      SELECT ticket FROM claims WHERE (server_id, number, kind) = (?1, ?2, 'turn'))",
              claim.server, claim.number, table)
              .empty();
}

void Roster::wait_for_turn(ClaimId claim, TableId table) {
  ask(R"(INSERT INTO claims (server_id, number, kind, subject)
         SELECT id, ?2, 'wait', ?3 FROM servers WHERE id = ?1 FOR KEY SHARE)",
      claim.server, claim.number, table);
}

// In the order of their ids, so that two who want the same cannot each wait for the other.
bool Roster::try_claim_merge(ClaimId claim, std::span<const PartitionId> inputs) {
  return ask(R"(
      INSERT INTO claims (server_id, number, kind, subject)
      SELECT id, ?2, 'merge', input
      FROM (SELECT id FROM servers WHERE id = ?1 FOR KEY SHARE) AS own, unnest(?3::bigint[]) AS input
      ORDER BY input ON CONFLICT DO NOTHING RETURNING ticket)",
             claim.server, claim.number, pq::array_of(inputs))
             .size() == inputs.size();
}

std::vector<PartitionId> Roster::merging_elsewhere(uint64_t server) {
  return ask("SELECT subject FROM claims WHERE kind = 'merge' AND server_id <> ?", server);
}

bool Roster::export_snapshot(ClaimId claim, uint64_t commit_number) {
  return !ask(R"(
      INSERT INTO claims (server_id, number, kind, subject)
      SELECT id, ?2, 'snapshot', ?3 FROM servers WHERE id = ?1 FOR KEY SHARE RETURNING ticket)",
              claim.server, claim.number, commit_number)
              .empty();
}

bool Roster::is_exported(ClaimId claim, uint64_t commit_number) {
  return !ask(R"(SELECT ticket FROM claims
                 WHERE server_id = ? AND number = ? AND kind = 'snapshot' AND subject = ?)",
              claim.server, claim.number, commit_number)
              .empty();
}

void Roster::release(ClaimId claim) {
  ask("DELETE FROM claims WHERE server_id = ? AND number = ?", claim.server, claim.number);
}

void Roster::release_others(ClaimId end, std::span<const uint64_t> kept) {
  renewals_.run([&](const pq::Pool::Loan& connection) {
    sql::Statement(
        *connection,
        "DELETE FROM claims WHERE server_id = ? AND number < ? AND number <> ALL (?::bigint[])")
        .run(end.server, end.number, pq::array_of(kept));
  });
}

std::optional<uint64_t> Roster::reserve_ids(uint64_t server, uint64_t count) {
  const auto first = ask(R"(
      WITH taken AS (UPDATE ids SET next_id = next_id + ?2 RETURNING next_id)
      INSERT INTO reservations SELECT id, next_id - ?2, next_id
      FROM taken, (SELECT id FROM servers WHERE id = ?1 FOR KEY SHARE) AS own RETURNING first_id)",
                         server, count);
  return first.empty() ? std::nullopt : std::optional(first.front());
}

uint64_t Roster::next_id() {
  return ask("SELECT next_id FROM ids").at(0);
}

// One statement sees one state: in it, a file is either still reserved, or committed, or lost.
std::vector<uint64_t> Roster::find_orphans(std::span<const uint64_t> ids) {
  return ask(R"(
      SELECT seen FROM (
        SELECT unnest(?::bigint[]) AS seen
        EXCEPT SELECT id FROM partitions WHERE retired IS NULL
        EXCEPT SELECT partition_id FROM removals
        EXCEPT SELECT file_id FROM vectors) AS unknown, ids
      WHERE seen < next_id
        AND NOT EXISTS (SELECT FROM reservations WHERE seen >= first_id AND seen < end_id))",
             pq::array_of(ids));
}

std::vector<PendingRemovals::Retired> Roster::list_retired() {
  return pool_.run([](const pq::Pool::Loan& connection) {
    std::vector<PendingRemovals::Retired> all;
    for (sql::Statement rows(*connection, "SELECT * FROM removals ORDER BY 1"); rows.next();) {
      PendingRemovals::Retired& retired = all.emplace_back();
      retired.partition = rows.integer(0);
      retired.table = rows.integer(1);
      retired.table_name = rows.text(2);
      retired.commit_number = rows.integer(3);
      retired.deleted_at = rows.optional_integer(4);
    }
    return all;
  });
}

std::vector<PartitionId> Roster::unneeded_partitions() {
  return ask(R"(
      SELECT partition_id FROM removals WHERE commit_number <= ALL (SELECT newest_commit FROM servers)
      EXCEPT SELECT unnest(held_partitions) FROM servers)");
}

std::vector<uint64_t> Roster::unneeded_vector_files() {
  return ask(R"(
      SELECT file_id FROM vectors
      WHERE file_id IN (SELECT file_id FROM vectors WHERE retired IS NOT NULL) GROUP BY file_id
      HAVING count(retired) = count(*) AND max(retired) <= ALL (SELECT oldest_commit FROM servers))");
}

// A row that is locked is left for the next time, so that this never waits for a commit.
void Roster::note_removed(std::span<const PartitionId> partitions,
                          std::span<const uint64_t> vector_files) {
  ask(R"(
      WITH gone AS (
        DELETE FROM vectors WHERE (partition_id, added) IN (
          SELECT partition_id, added FROM vectors WHERE file_id = ANY (?2::bigint[])
          FOR UPDATE SKIP LOCKED))
      DELETE FROM removals WHERE partition_id IN (
        SELECT partition_id FROM removals WHERE partition_id = ANY (?1::bigint[])
        FOR UPDATE SKIP LOCKED))",
      pq::array_of(partitions), pq::array_of(vector_files));
}

}  // namespace winnow
