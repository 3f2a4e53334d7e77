// Turns a model's encoded images into the Document's, the same way for every format.
#pragma once

#include <functional>

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

struct EncodedImage {
  std::string name;
  std::string pointer;
  SharedBytes data;
  std::string failure;      ///< Why there is no data.
  bool isReported = false;  ///< `validate` already has an error for its loss or damage.
};

/// The image that the model calls `reference`, to be the one at `index`.
EncodedImage readImageFile(std::string_view reference, size_t index, ImportContext& context);

/// Fills `document.images` with one entry for each of `encoded`. Those that `document.materials` use are decoded in
/// parallel, and the rest are measured. A texture that cannot be read is reported and taken off its materials.
/// `meanwhile` runs on the calling thread during the decoding; it may use the context but not the images.
void loadTextures(const std::vector<EncodedImage>& encoded, Document& document, ImportContext& context,
                  const std::function<void()>& meanwhile = {});

}  // namespace meshkiln
