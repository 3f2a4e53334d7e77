#include "tasks/manifest/record.hpp"

#include <algorithm>
#include <tuple>

#include "base/file/checksum.hpp"

namespace meshkiln {

OutputRecord& OutputRecord::measure(Bytes contents, Bytes more) {
  bytes = contents.size() + more.size();
  checksum = checksumOf(contents, more);
  return *this;
}

bool OutputRecord::isIntact() const {
  std::error_code failure;
  return std::filesystem::file_size(path, failure) == bytes && checksumOfFile(path) == checksum;
}

void ModelRecord::sortOutputs() {
  std::ranges::sort(outputs, {}, [](const OutputRecord& output) {
    return std::tie(output.kind, output.picture, output.label.pass, output.path);
  });
}

}  // namespace meshkiln
