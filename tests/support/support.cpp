#include "tests/support/support.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include "base/file/output_file.hpp"

namespace meshkiln::test {

fs::path sourceDir() { return MESHKILN_SOURCE_DIR; }
fs::path binaryDir() { return MESHKILN_BINARY_DIR; }

fs::path corpusDir() {
  const char* chosen = std::getenv("MESHKILN_CORPUS");
  return chosen != nullptr ? fs::absolute(chosen) : sourceDir().parent_path() / "shared/corpus";
}

ScratchDir::ScratchDir() {
  std::string name = (fs::temp_directory_path() / "meshkiln-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchDir::write(const fs::path& name, std::string_view bytes) const {
  writeOutput(OutputGuard().permit(path_ / name), bytes);
  return path_ / name;
}

std::string readFile(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

RunResult runProgram(const std::vector<std::string>& arguments, const fs::path& workingDir) {
  const ScratchDir streams;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  if (!workingDir.empty()) posix_spawn_file_actions_addchdir_np(&actions, workingDir.c_str());
  std::vector<char*> argv;
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::runtime_error("cannot run " + arguments[0]);
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), readFile(streams / "out"),
          readFile(streams / "err")};
}

RunResult runMeshkiln(std::vector<std::string> arguments, const fs::path& workingDir) {
  arguments.insert(arguments.begin(), (binaryDir() / "meshkiln").string());
  return runProgram(arguments, workingDir);
}

testing::AssertionResult matchesSchema(std::string_view json, const std::string& name) {
  const ScratchDir scratch;
  const RunResult run = runProgram({"/usr/bin/jsonschema", "--instance", scratch.write("instance.json", json),
                                    sourceDir() / "schemas" / (name + ".schema.json")});
  return run.status == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << run.err;
}

}  // namespace meshkiln::test
