// What an importer works with: the file, its side files, the limits and a place for findings.
#pragma once

#include <optional>

#include "base/file/input_file.hpp"
#include "pipeline/findings/findings.hpp"
#include "pipeline/import/import.hpp"
#include "pipeline/import/common/side_files.hpp"

namespace meshkiln {

struct ImportPurpose {
  bool allFindings = false;  ///< Also look for faults that do not change the result.
  bool pixels = true;        ///< Decode textures. Otherwise they are measured, and tested for damage.
};

/// Ends an import. Thrown by ImportContext once it holds the finding that says why.
struct ImportRefused {};

/// For one thread at a time.
class ImportContext {
 public:
  ImportContext(std::filesystem::path modelPath, const ImportSettings& importSettings, ImportPurpose importPurpose);

  const std::filesystem::path path;
  const ImportSettings& settings;
  const ImportPurpose purpose;
  Findings findings;
  std::vector<std::filesystem::path> sources;  ///< The model, then the side files read so far.

  /// Records a fault that the import cannot go past.
  [[noreturn]] void refuse(Code code, std::string pointer, std::string message);

  /// Ends the import if any finding so far has Handling::Refuse.
  void stopIfRefused() const;

  /// Refuses an `amount` above the limit. Call it before a number from the file sizes anything.
  void checkLimit(Limit limit, uint64_t amount, const std::string& pointer);

  /// Counts memory that is about to be filled against InputLimits::decodedBytes.
  void reserveDecoded(uint64_t bytes, const std::string& pointer);

  /// Reads the file that the model calls `reference`, however it was spelt. If it cannot, the result is empty and
  /// `failure` says why, with the places tried.
  std::optional<SharedBytes> readSideFile(std::string_view reference, const std::string& pointer, std::string& failure);

  /// Reads a file that the call names, such as one of ImportSettings::motions. Ends the import if it cannot.
  SharedBytes readGivenFile(const std::filesystem::path& file);

 private:
  SideFiles sideFiles_;
  uint64_t decodedBytes_ = 0;
};

/// Reads a whole model from the bytes of its file. `format` is the importer's to set, and `sources` is not.
/// It applies ImportSettings::up and ::unitScale, most simply with placeUpright().
using Importer = Document (*)(Bytes file, ImportContext& context);

/// Runs the importer for the context's path, then the checks that follow every importer.
/// Returns nothing if the model is refused; the context's findings then say why.
std::optional<Document> runImport(ImportContext& context);

/// As above, with the model's bytes given.
std::optional<Document> runImport(Bytes file, ImportContext& context);

}  // namespace meshkiln
