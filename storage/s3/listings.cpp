#include "storage/s3/listings.h"

#include <pugixml.hpp>

namespace winnow::s3 {
namespace {

/// Calls `visit` with each page. `markers` has, for each parameter that asks for the next, the
/// element that holds its value.
template <typename Visitor>
void read_pages(Client& client, const Fields& query, const char* root, const Fields& markers,
                Visitor visit) {
  Request request{.key = "", .query = query};
  while (true) {
    const Response response = client.demand(request);
    pugi::xml_document document;
    const bool is_xml = document.load_buffer(response.body.data(), response.body.size());
    const pugi::xml_node page = document.child(root);
    visit(page);
    if (is_xml && page && !page.child("IsTruncated").text().as_bool()) {
      return;
    }

    const Fields earlier = request.query;
    for (const auto& [parameter, element] : markers) {
      if (const std::string value = page.child_value(element.c_str()); !value.empty()) {
        request.query[parameter] = value;
      }
    }
    if (!is_xml || request.query == earlier) {
      throw Error(sqlstate::kIoError, "the listing of \"{}\" is not as S3 writes one",
                  client.name_of(query.at("prefix")))
          .with_hint("Check s3.endpoint and s3.addressing.");
    }
  }
}

}  // namespace

std::vector<std::string> list_keys(Client& client, const std::string& prefix) {
  std::vector<std::string> keys;
  read_pages(client, {{"list-type", "2"}, {"prefix", prefix}}, "ListBucketResult",
             {{"continuation-token", "NextContinuationToken"}}, [&](pugi::xml_node page) {
               for (const pugi::xml_node object : page.children("Contents")) {
                 keys.emplace_back(object.child_value("Key"));
               }
             });
  std::erase_if(keys, [&](const std::string& key) { return !key.starts_with(prefix); });
  return keys;
}

std::vector<OpenUpload> list_open_uploads(Client& client, const std::string& prefix) {
  std::vector<OpenUpload> uploads;
  read_pages(client, {{"uploads", ""}, {"prefix", prefix}}, "ListMultipartUploadsResult",
             {{"key-marker", "NextKeyMarker"}, {"upload-id-marker", "NextUploadIdMarker"}},
             [&](pugi::xml_node page) {
               for (const pugi::xml_node upload : page.children("Upload")) {
                 uploads.push_back({upload.child_value("Key"), upload.child_value("UploadId")});
               }
             });
  std::erase_if(uploads, [&](const OpenUpload& upload) { return !upload.key.starts_with(prefix); });
  return uploads;
}

}  // namespace winnow::s3
