#include "storage/files/file_store.h"

namespace winnow {

void add_request(const ReadRequest& request, std::vector<ReadRequest>& requests) {
  if (!requests.empty()) {
    ReadRequest& last = requests.back();
    if (last.path == request.path && last.offset + last.into.size() == request.offset &&
        last.into.data() + last.into.size() == request.into.data()) {
      last.into = {last.into.data(), last.into.size() + request.into.size()};
      return;
    }
  }
  requests.push_back(request);
}

std::string FileStore::read_whole(const std::string& path) {
  std::string bytes(size(path), '\0');
  const ReadRequest request{&path, 0, bytes};
  read({&request, 1});
  return bytes;
}

}  // namespace winnow
