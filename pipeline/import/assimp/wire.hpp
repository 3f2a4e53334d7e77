// What passes between meshkiln and meshkiln-assimp. Both come from one build, so values go as they lie in memory.
#pragma once

#include "pipeline/import/common/classic_material.hpp"

namespace meshkiln {

struct WorkerRequest {
  std::filesystem::path path;
  ImportSettings settings;
  SharedBytes file;
};

struct WorkerReply {
  Document document;  ///< Its sources, and all but its materials and images.
  std::vector<ClassicMaterial> materials;
  std::vector<EncodedImage> images;
  std::vector<Finding> findings;
};

std::string toWire(WorkerRequest& request);
std::string toWire(WorkerReply& reply);

/// False if the bytes are cut short or from another build. Bytes in the result share the ownership of `wire`.
bool fromWire(const SharedBytes& wire, WorkerRequest& request);
bool fromWire(const SharedBytes& wire, WorkerReply& reply);

}  // namespace meshkiln
