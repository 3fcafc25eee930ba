#include "storage/s3/upload.h"

#include <sstream>

#include <pugixml.hpp>
#include <spdlog/spdlog.h>

namespace winnow::s3 {
namespace {

constexpr size_t kPartsAtOnce = 4;

class Upload final : public FileWriter {
 public:
  Upload(Client& client, std::string key)
      : client_(client), key_(std::move(key)), part_bytes_(client.settings().part_bytes) {}

  ~Upload() override {
    try {
      if (!id_.empty()) {
        client_.demand({"DELETE", key_, {{"uploadId", id_}}});
      }
    } catch (const std::exception& error) {
      spdlog::warn("could not abort an upload: {}", error.what());
    }
  }

  void append(std::string_view bytes) override {
    size_ += bytes.size();
    while (!bytes.empty()) {
      if (pending_.size() == kPartsAtOnce * part_bytes_) {
        send_parts();
      }
      const std::string_view taken = bytes.substr(0, kPartsAtOnce * part_bytes_ - pending_.size());
      pending_ += taken;
      bytes.remove_prefix(taken.size());
    }
  }

  void finish() override {
    if (size_ <= part_bytes_) {
      client_.demand({.method = "PUT", .key = key_, .body = pending_});
    } else {
      send_parts();
      complete();
    }
    id_.clear();
    pending_ = std::string();
  }

 private:
  /// Both answers are XML under that root. Returns the text of one element.
  std::string read_answer(const Response& response, const char* root, const char* element) const {
    pugi::xml_document document;
    document.load_buffer(response.body.data(), response.body.size());
    std::string text = document.child(root).child_value(element);
    if (text.empty()) {
      throw Error(sqlstate::kIoError, "the upload of \"{}\" was answered with no {}",
                  client_.name_of(key_), element);
    }
    return text;
  }

  void send_parts() {
    if (id_.empty()) {
      id_ = read_answer(client_.demand({"POST", key_, {{"uploads", ""}}}),
                        "InitiateMultipartUploadResult", "UploadId");
    }
    std::vector<Request> parts;
    for (size_t start = 0; start < pending_.size(); start += part_bytes_) {
      const std::string number = std::to_string(etags_.size() + parts.size() + 1);
      parts.push_back({.method = "PUT",
                       .key = key_,
                       .query = {{"partNumber", number}, {"uploadId", id_}},
                       .body = std::string_view(pending_).substr(start, part_bytes_)});
    }
    for (const Response& response : client_.demand(parts)) {
      etags_.push_back(response.etag);
    }
    pending_.clear();
  }

  std::string list_parts() const {
    pugi::xml_document document;
    pugi::xml_node list = document.append_child("CompleteMultipartUpload");
    list.append_attribute("xmlns") = "http://s3.amazonaws.com/doc/2006-03-01/";
    for (size_t index = 0; index < etags_.size(); ++index) {
      pugi::xml_node part = list.append_child("Part");
      part.append_child("PartNumber").text() = index + 1;
      part.append_child("ETag").text() = etags_[index].c_str();
    }
    std::ostringstream text;
    document.save(text, "", pugi::format_raw);
    return text.str();
  }

  void complete() {
    const std::string parts = list_parts();
    const Request request{
        "POST", key_, {{"uploadId", id_}}, {{"content-type", "application/xml"}}, parts};
    const Response response = client_.send({&request, 1}).front();
    // So it is when an earlier attempt went through, and its answer was lost.
    if (response.error_code == "NoSuchUpload" &&
        client_.demand({"HEAD", key_}).content_length == size_) {
      return;
    }
    client_.require_success(request, response);
    read_answer(response, "CompleteMultipartUploadResult", "ETag");
  }

  Client& client_;
  std::string key_;
  size_t part_bytes_;
  uint64_t size_ = 0;
  std::string pending_;
  std::string id_;  ///< While there is an upload in parts to abort.
  std::vector<std::string> etags_;
};

}  // namespace

std::unique_ptr<FileWriter> start_upload(Client& client, std::string key) {
  return std::make_unique<Upload>(client, std::move(key));
}

}  // namespace winnow::s3
