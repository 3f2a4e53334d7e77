#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "pipeline/validate/profile.hpp"
#include "staging/panorama.hpp"
#include "tasks/convert/settings.hpp"
#include "tasks/diff/diff.hpp"
#include "tasks/diff/frame_reader.hpp"
#include "tasks/job/job_file.hpp"
#include "tasks/manifest/manifest_file.hpp"
#include "tasks/render/render_options.hpp"
#include "tasks/validate/validation.hpp"
#include "tests/fuzz/readers.hpp"

namespace meshkiln::test {
namespace {

/// Hands `read` the path of a file in memory that holds the input.
void readOrRefuse(Bytes input, void (*read)(const std::filesystem::path& file)) {
  static const std::string file = "/proc/self/fd/" + std::to_string(memfd_create("input", MFD_CLOEXEC));
  std::ofstream(file, std::ios::binary) << asText(input);
  try {
    read(file);
  } catch (const Error&) {
    return;
  }
}

struct TaskSettings {
  ValidationSettings validation;
  ConvertSettings convert;
  RenderSettings render;
  DiffSettings diff;

  std::vector<TaskKind> kinds() {
    Options validate = validationOptions(validation);
    validate.push_back(pathsOption("inputs", "INPUT", "", validation.inputs));
    return {{"validate", validate},
            {"convert", convertOptions(convert)},
            {"render", renderOptions(render)},
            {"diff", diffOptions(diff)}};
  }
};

}  // namespace

void fuzzProfile(Bytes input) {
  try {
    std::vector<Finding> findings = {makeFinding(Code::NODE_EMPTY, "/nodes/0", "the node holds nothing")};
    parseProfile(asText(input), "fuzzed/profile.json").rulesFor("fuzzed/hero/a.gltf").apply(findings);
  } catch (const Error&) {
    return;
  }
}

void fuzzJob(Bytes input) {
  readOrRefuse(input, [](const std::filesystem::path& file) {
    TaskSettings settings;
    const std::vector<TaskKind> kinds = settings.kinds();
    const JobFile job(file, kinds);
    for (size_t task = 0; task < job.taskCount(); ++task)
      job.configure(task, std::ranges::find(kinds, job.commandOf(task), &TaskKind::name)->options);
  });
}

void fuzzCameras(Bytes input) {
  readOrRefuse(input, [](const std::filesystem::path& file) {
    PictureSettings settings{.cameraFile = file};
    resolveCameras(settings, {});
  });
}

void fuzzAnimation(Bytes input) {
  if (asText(input).find("acTL") != 37 || !asText(input).starts_with("\x89PNG")) return;  // Others go to libraries.
  readOrRefuse(input, [](const std::filesystem::path& file) {
    FrameReader reader(file, 64);
    for (size_t frame = 0; frame < reader.size(); ++frame) reader.next();
  });
}

void fuzzManifest(Bytes input) {
  readOrRefuse(input, [](const std::filesystem::path& file) {
    const ManifestFile manifest(file, true);
    for (size_t model = 0; model < manifest.size(); ++model) manifest.read(model);
  });
}

void fuzzRadiance(Bytes input) {
  readOrRefuse(input, [](const std::filesystem::path& file) { loadEnvironment(file); });
}

}  // namespace meshkiln::test
