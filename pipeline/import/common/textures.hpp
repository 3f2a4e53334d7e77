// Turns a model's encoded images into the Document's, the same way for every format.
#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// The image for the unit square of uv that starts at (column, row), where v points up.
struct UdimTile {
  int column, row;
  SharedBytes data;
};

struct EncodedImage {
  std::string name;
  std::string pointer;
  SharedBytes data;
  std::string failure;          ///< Why there is no data.
  bool isReported = false;      ///< `validate` already has an error for its loss or damage.
  std::vector<UdimTile> tiles;  ///< They become one image. `data` is then the first one's.
};

/// The image that the model calls `reference`, to be the one at `index`. `<UDIM>` stands for each tile's number.
EncodedImage readImageFile(std::string_view reference, size_t index, ImportContext& context,
                           const std::filesystem::path& referrer = {});

/// The images of a model that names them by their files, each once.
class ImageFiles {
 public:
  explicit ImageFiles(ImportContext& context) : context_(context) {}
  int indexOf(std::string_view reference, const std::filesystem::path& referrer = {});

  std::vector<EncodedImage> images;

 private:
  ImportContext& context_;
  std::map<std::pair<std::string, std::filesystem::path>, int> indices_;
};

/// Whether the caller has a use for a map in this role. `showsAlpha`: the material is not opaque.
bool isMapWanted(const ImportSettings& settings, g3::MapRole role, bool showsAlpha);

/// One entry for each of `encoded`. Those that `maps` use are decoded in parallel, and the rest are measured. A texture
/// that cannot be read is reported and taken off its maps. `meanwhile` runs on the calling thread during the decoding;
/// it may use the context but not the maps.
std::vector<Image> loadImages(const std::vector<EncodedImage>& encoded, std::span<TextureMap* const> maps,
                              ImportContext& context, const std::function<void()>& meanwhile = {});

/// Fills `document.images` by loadImages(), for the wanted maps of its materials.
void loadTextures(const std::vector<EncodedImage>& encoded, Document& document, ImportContext& context,
                  const std::function<void()>& meanwhile = {});

}  // namespace meshkiln
