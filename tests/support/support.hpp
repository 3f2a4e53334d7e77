// What tests of every layer share: scratch folders, the corpus and a way to run programs.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace meshkiln::test {

namespace fs = std::filesystem;

fs::path sourceDir();
fs::path binaryDir();

/// MESHKILN_CORPUS, or ../shared/corpus beside the checkout.
fs::path corpusDir();

#define SKIP_WITHOUT_CORPUS()                                  \
  if (!std::filesystem::exists(::meshkiln::test::corpusDir())) \
  GTEST_SKIP() << "no corpus at " << ::meshkiln::test::corpusDir() << "; set MESHKILN_CORPUS"

/// An empty folder that is removed with the object.
class ScratchDir {
 public:
  ScratchDir();
  ~ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

  /// Writes a file below the folder and returns its path.
  fs::path write(const fs::path& name, std::string_view bytes) const;

 private:
  fs::path path_;
};

std::string readFile(const fs::path& path);

struct RunResult {
  int status;  ///< The exit status, or 128 plus the signal.
  std::string out;
  std::string err;
};

/// Runs a program found on PATH, in `workingDir` if one is given.
RunResult runProgram(const std::vector<std::string>& arguments, const fs::path& workingDir = {});
RunResult runMeshkiln(std::vector<std::string> arguments, const fs::path& workingDir = {});

/// Whether the JSON text follows schemas/NAME.schema.json.
testing::AssertionResult matchesSchema(std::string_view json, const std::string& name);

}  // namespace meshkiln::test
