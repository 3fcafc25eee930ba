#pragma once

#include "config/settings.h"

namespace winnow {

/// Names a new schema and a new prefix in the settings. The PostgreSQL and the bucket are those of
/// the file that WINNOW_TEST_CLUSTER_CONFIG names, which tests/server/cluster writes.
void place_in_new_cluster(Settings& settings);
bool has_test_cluster();

}  // namespace winnow
