#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/memory.h"
#include "core/vector/vector.h"
#include "executor/worker_pool.h"
#include "functions/function.h"

/// Batches are pushed from a source, through transforms, into a sink. A source's rows come in
/// morsels, which threads take one at a time. An operator that needs all its input, such as a sort,
/// is the source of the next pipeline, and runs the one below it when it starts.
namespace winnow {

class SpillSpace;
struct Leg;

/// What the operators of one statement share. It outlives them.
struct ExecutionContext {
  WorkerPool& pool;
  MemoryAccount& memory;
  SpillSpace& spill;
  const FunctionContext& functions;
  bool use_partition_filters;
  size_t batch_rows;        ///< About how many rows an operator puts in the batches that it makes.
  bool fills_cache = true;  ///< Changes only between calls of Execution::next.

  void check_interruption() const { functions.check_interruption(); }
};

/// Gives the batches of one morsel, none of them empty, and then nothing.
using MorselReader = std::function<std::optional<Batch>()>;

/// A morsel of one batch.
MorselReader read_once(Batch batch);

class Source {
 public:
  struct Work {
    size_t morsel_count = 0;
    bool is_small = false;  ///< Done sooner by one thread than by waking another.
  };

  /// For batches that can only be made one after another.
  static const Work kOneMorsel;

  virtual ~Source() = default;

  /// Called once, before any morsel is opened.
  virtual Work start() = 0;
  /// Called at most once for each morsel, from any thread. Their order is that of the rows.
  virtual MorselReader open(size_t morsel) = 0;
};

/// Each morsel gets its own, so it needs no lock. It may give any number of batches for one, and
/// the pipeline may pause between any two.
class Transform {
 public:
  virtual ~Transform() = default;

  /// Only when next has nothing left to give.
  virtual void push(Batch input) = 0;
  virtual std::optional<Batch> next() = 0;
};

class Sink {
 public:
  /// Where a batch came from.
  struct Origin {
    size_t lane;    ///< Calls that overlap have different lanes, all below the pool's parallelism.
    size_t morsel;  ///< Counted through all the legs.
    size_t first_row;  ///< How many the morsel has given before.

    /// Numbers that count on from this one put the rows of all batches in the pipeline's order.
    int64_t first_number() const { return static_cast<int64_t>((morsel << 36) + first_row); }
  };

  virtual ~Sink() = default;

  virtual void consume(const Batch& batch, const Origin& origin) = 0;
};

/// An operator that rows stream through.
class Stage {
 public:
  virtual ~Stage() = default;

  /// Called before any source that feeds it starts, perhaps more than once. A join builds its table
  /// here. Returns false if no row can get through.
  virtual bool prepare() { return true; }
  /// After that, it is told of each leg that would have fed it, cut off just before it.
  virtual void decline(const Leg& /*feed*/) {}
  /// From any thread.
  virtual std::unique_ptr<Transform> make_transform() = 0;
};

/// A source, and the stages that its rows pass.
struct Leg {
  std::shared_ptr<Source> source;
  std::vector<std::shared_ptr<Stage>> stages = {};

  Source::Work start() const;
};

/// Each leg ends before the next starts. There are several where a union has several inputs, and
/// where a join gives what could not stream: rows that found no match, or all once it has spilled.
/// Of a pipeline and its copies, only one may be run.
struct Pipeline {
  std::vector<Leg> legs;

  Pipeline() = default;
  explicit Pipeline(std::unique_ptr<Source> source) { legs.push_back({std::move(source)}); }

  void add_stage(const std::shared_ptr<Stage>& stage);
  void append(Pipeline other);
  /// Runs it all, in parallel and in no particular order.
  void run(Sink& sink, const ExecutionContext& context) const;
};

/// Drives one morsel through a pipeline, a batch at a time.
class MorselRun {
 public:
  MorselRun(const Leg& leg, size_t morsel, const ExecutionContext& context);

  std::optional<Batch> next();

 private:
  const ExecutionContext& context_;
  MorselReader reader_;
  std::vector<std::unique_ptr<Transform>> transforms_;
};

}  // namespace winnow
