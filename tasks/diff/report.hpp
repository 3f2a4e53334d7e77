// The verdict of a comparison, for people and for programs.
#pragma once

#include "tasks/diff/diff.hpp"

namespace meshkiln {

std::string diffAsText(const DiffResult& result);

/// As schemas/diff-report.schema.json describes it.
std::string diffAsJson(const DiffResult& result);

/// The URL of one of a model's pictures, which is not empty.
using PictureUrl = std::function<std::string(const ModelReview& model, size_t picture)>;

/// A comment for a pull request. Without `urlOf` it has no pictures.
std::string diffAsMarkdown(const DiffResult& result, const PictureUrl& urlOf);

/// One page that holds its pictures, with a slider between before and after.
std::string diffAsHtml(const DiffResult& result);

/// As in "1 changed, 2 added; 7 the same".
std::string countsOf(const DiffResult& result);

}  // namespace meshkiln
