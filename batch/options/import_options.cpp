#include "batch/options/import_options.hpp"

namespace meshkiln {

Options importOptions(ImportSettings& settings) {
  return {
      pathsOption("search-path", "DIR", "Another folder in which textures and buffers may lie", settings.searchPaths),
      flagOption("allow-missing-textures", "Warn about a texture that cannot be read, and go on without it",
                 settings.allowMissingTextures),
  };
}

}  // namespace meshkiln
