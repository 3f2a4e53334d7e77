// What has become of the models between two versions of a folder.
#pragma once

#include "tasks/diff/diff.hpp"

namespace meshkiln {

/// Whether any file at any depth is a model, of a format that meshkiln reads or not.
bool holdsModels(const std::filesystem::path& folder);

/// Pairs models by their paths. Pictures that are no part of any model are compared too.
DiffResult reviewFolders(const DiffSettings& settings, bool withPictures, TaskContext& context);

/// Of the two models that the settings name. Unlike one among a folder's, a failure is thrown.
DiffResult reviewPair(const DiffSettings& settings, bool withPictures, TaskContext& context);

/// Before, after and heat map as PNG files.
std::array<std::string, 3> picturesOf(const DiffTally& tally);

}  // namespace meshkiln
