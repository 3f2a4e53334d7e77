// Wavefront material libraries.
#pragma once

#include <set>

#include "pipeline/import/common/classic_material.hpp"

namespace meshkiln::obj {

class MaterialLibrary {
 public:
  explicit MaterialLibrary(ImportContext& context) : files(context), context_(context) {}

  /// Reads the libraries of one `mtllib` line.
  void load(std::string_view names);
  /// Reads the material's maps. Nothing if no library defines it.
  std::optional<ClassicSurface> surfaceOf(const std::string& name);

  ImageFiles files;
  bool isIncomplete = false;  ///< A library could not be read, and that is reported.

 private:
  struct Definition {
    std::string lines;
    std::filesystem::path library;
  };

  void read(std::string_view reference);

  ImportContext& context_;
  std::map<std::string, Definition> definitions_;
  std::set<std::filesystem::path> libraries_;
};

/// Without the double quotes around it.
std::string_view unquoted(std::string_view text);

}  // namespace meshkiln::obj
