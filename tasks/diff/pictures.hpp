// Compares files of pictures, and folders of them.
#pragma once

#include "tasks/diff/diff.hpp"

namespace meshkiln {

/// Also videos and arrays, which are compared by their bytes.
bool isPictureFile(const std::filesystem::path& path);

bool haveEqualBytes(const std::filesystem::path& a, const std::filesystem::path& b);

/// From the folder and in name order, less hidden files and those that only describe a run. Links to folders get a
/// warning.
std::vector<std::filesystem::path> filesBelow(const std::filesystem::path& folder, const DiagnosticSink& warn);

void comparePictureFiles(const std::string& name, const std::filesystem::path& a, const std::filesystem::path& b,
                         DiffTally& tally);

/// Pictures pair up in name order, so two renders of differently named models can be compared.
void comparePictureFolders(const DiffSettings& settings, TaskContext& context, DiffTally& tally);

}  // namespace meshkiln
