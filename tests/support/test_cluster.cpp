#include "tests/support/test_cluster.h"

#include <cstdlib>

#include "config/loader.h"
#include "storage/catalog/catalog.h"

namespace winnow {
namespace {

const char* cluster_config() {
  return std::getenv("WINNOW_TEST_CLUSTER_CONFIG");
}

}  // namespace

bool has_test_cluster() {
  return cluster_config() != nullptr;
}

void place_in_new_cluster(Settings& settings) {
  const Settings given = load_settings({cluster_config(), {}, {}}).settings;
  settings.s3 = given.s3;
  settings.catalog = given.catalog;
  settings.s3.prefix = settings.catalog.schema = "test-" + make_token();
}

}  // namespace winnow
