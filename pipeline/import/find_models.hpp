#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

struct FoundModel {
  std::filesystem::path file;
  int input = 0;          ///< The position of the input that it is, or lies in.
  bool inFolder = false;  ///< That input is a folder.
};

/// The files among `inputs`, and the models at any depth in the folders among them, in name order and each once.
/// Names that start with a dot and links to folders are passed over. A model of a format that meshkiln does not read
/// gets a warning. A folder that cannot be listed is returned itself, so that reading it reports why.
/// Throws a Fault::Call for a missing input or a folder with no models.
std::vector<FoundModel> findModels(std::span<const std::filesystem::path> inputs, const DiagnosticSink& warn);

/// Says that a search of `root` does not follow `link`, unless that leads to a place which the search reaches anyway.
void warnOfLinkedFolder(const std::filesystem::path& link, const std::filesystem::path& root,
                        const DiagnosticSink& warn);

/// As isModelFile(), but false for the other kinds of file that share an extension with a model, such as a linker
/// script in .x, a compiler's .obj or autoconf's .ac. A damaged or empty model is still one.
bool looksLikeModel(const std::filesystem::path& path);

/// For a model or motion whose extension is of a format that meshkiln does not read, how to convert it. Else empty.
std::string_view remedyForUnreadFormat(const std::filesystem::path& path);

/// Whether the extension is that of a model or a motion, of a format that meshkiln reads or not.
bool isAnyModelFile(const std::filesystem::path& path);

}  // namespace meshkiln
