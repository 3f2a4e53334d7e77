// Pages and pictures that show a whole run.
#pragma once

#include "tasks/manifest/record.hpp"

namespace meshkiln {

/// Whichever of the gallery and the contact sheet a run asks for.
class Overviews {
 public:
  /// Throws a Fault::Call if the guard refuses a file, or the gallery would replace a page that is not a gallery.
  Overviews(const RunRecord& run, OutputGuard& guard);

  bool any() const { return gallery_ || sheet_; }
  void write(const RecordList& models) const;

 private:
  OutputGuard& guard_;
  std::optional<OutputPermit> gallery_, sheet_, atlas_;
};

/// A static page, with no request to any other place. Its thumbnails go in a folder beside it.
void writeGallery(const OutputPermit& page, const RecordList& models, OutputGuard& guard);

/// Whether `page` is what some version of writeGallery() has written.
bool isGalleryPage(std::string_view page);

void writeContactSheet(const OutputPermit& sheet, const OutputPermit& atlas, const RecordList& models);

/// The model's first picture, in colour if it has that. Null if it has no still that can be decoded.
const OutputRecord* coverOf(const ModelRecord& model);

/// At most 256 pixels a side.
Plane<Rgba8> thumbnailOf(const OutputRecord& picture);

}  // namespace meshkiln
