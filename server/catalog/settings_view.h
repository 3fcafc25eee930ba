#pragma once

#include "server/catalog/view.h"

namespace winnow {

/// pg_settings.
const View& settings_view();

}  // namespace winnow
