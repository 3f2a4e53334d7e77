// The models that a call's inputs stand for.
#pragma once

#include <set>

#include "pipeline/import/import.hpp"
#include "tasks/run/task_context.hpp"

namespace meshkiln {

/// While it lives, the context's guard protects the models, their motions and the side files of them all. The last
/// takes an import of every model without its pixels, which is made only if an output is about to replace a file
/// that could be one.
class ModelList {
 public:
  /// The side files of a model if they are known without an import.
  using KnownSources = std::function<std::optional<std::vector<std::filesystem::path>>(size_t model)>;

  /// Warns and throws as findModels() does. The guard must outlive the list.
  ModelList(std::span<const std::filesystem::path> inputs, const ImportSettings& import, OutputGuard& guard,
            const DiagnosticSink& warn);
  ModelList(std::span<const std::filesystem::path> inputs, const ImportSettings& import, TaskContext& context)
      : ModelList(inputs, import, context.guard, context.report) {}
  ~ModelList();
  ModelList(const ModelList&) = delete;
  ModelList& operator=(const ModelList&) = delete;

  size_t size() const { return entries_.size(); }
  /// Whether there are several models or a folder, so that one failure does not end the run.
  bool isBatch() const { return size() != 1 || entries_.front().inFolder; }

  std::filesystem::path file(size_t model) const { return entries_[model].file; }
  /// Stands for {model}: the path below its input folder, less its extension. Names that would clash, in any letter
  /// case, keep the extension, and then get a number. None can lead out of an output folder.
  const std::string& name(size_t model) const { return entries_[model].name; }
  /// The call's settings, with the input folders among the places where side files may lie.
  const ImportSettings& import() const { return import_; }

  /// Whether `path` lies under a model's folder, an input folder or a search path.
  bool isAmongInputs(const std::filesystem::path& path) const;

  /// Notes the files that a model was read from, which then needs no further import.
  void noteSources(size_t model, std::span<const std::filesystem::path> sources);
  void setKnownSources(KnownSources known) { knownSources_ = std::move(known); }

 private:
  struct Entry {
    std::string file, name;  ///< As strings, which take a fraction of the memory of paths.
    bool inFolder;
  };

  void noteSideFiles() const;

  std::vector<Entry> entries_;
  std::vector<std::atomic<bool>> noted_;
  std::set<std::filesystem::path> folders_;  ///< Canonical.
  ImportSettings import_;
  OutputGuard& guard_;
  KnownSources knownSources_;
};

/// The model's file and its side files, as far as an import without pixels gets.
std::vector<std::filesystem::path> sourcesOf(const std::filesystem::path& model, ImportSettings settings);

/// The names of ModelList::name(), from each model's path below its input folder, or its file name.
std::vector<std::string> nameModels(std::vector<std::string> paths);

}  // namespace meshkiln
