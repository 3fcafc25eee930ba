#pragma once

#include <cstddef>
#include <functional>

namespace winnow {

/// Calls `body` for each index below `count`, in ascending order of starting, on threads of its
/// own. It is for work that mostly waits for a network. After a call throws no more start, and the
/// first exception is rethrown.
void side_by_side(size_t count, const std::function<void(size_t)>& body);

}  // namespace winnow
