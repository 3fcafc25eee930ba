#pragma once

#include "tests/fuzz/input.h"

/// The readers of what Winnow stores, each given the body as bytes that have passed their checksum.
/// They throw where the reader refuses them.
namespace winnow::fuzz {

/// Of the options `type`, a type's number, and `rows`.
void read_block(const Input& input);
/// What lies between a manifest's header and its checksum.
void read_manifest_body(const Input& input);
/// A payload, or with the option `raw` a whole file.
void read_deletion_vector(const Input& input);
void read_spark_filter(const Input& input);

}  // namespace winnow::fuzz
