// meshkiln as a library: load, validate, convert and render. Link meshkiln::library. docs/library.md has examples.
//
// Every failure is a meshkiln::Error. Nothing prints, and no signal handler or other state of the process is changed.
// Objects are cheap to copy and never change, so any number of threads may use one at once.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln::api {

/// The command line's options without their dashes, as in {{"views", "ring:8"}, {"ground", "true"}}.
using Options = std::vector<std::pair<std::string, std::string>>;

/// Memory of the caller's for one picture, in rows from the top. A plane is empty, and then costs nothing, or holds
/// width x height x its channels. All but `color` hold one surface's value at each pixel's centre, and 0 where none is.
struct Planes {
  std::span<uint8_t> color;                  ///< 4 channels: sRGB with straight alpha.
  std::span<float> albedo;                   ///< 3: the base colour, linear.
  std::span<float> depth;                    ///< 1: along the view's axis, in world units.
  std::span<float> normal, cameraNormal;     ///< 3: in the world, and for the camera.
  std::span<float> position;                 ///< 3: in the world.
  std::span<uint8_t> mask;                   ///< 1: 255 where there is a surface.
  std::span<uint32_t> objectId, materialId;  ///< 1: keys of Model::objectNames() and Model::materialNames().
};

struct Picture {
  std::string variant, clip, view;
  int frame = 0;
  double seconds = 0;                                    ///< From the clip's start.
  std::array<std::array<double, 4>, 4> worldFromCamera;  ///< Rows. The camera looks along -Z, with +Y up.
  double focalLength = 0;                                ///< In pixels; if orthographic, the pixels of one unit.
  bool orthographic = false;
};

/// The pictures that some options ask of a model: each variant's clips, each clip's views, each view's frames.
class Pictures {
 public:
  size_t size() const;
  int width() const;
  int height() const;
  /// world = (model + offset) x scale.
  std::array<double, 3> offset() const;
  double scale() const;

  Picture describe(size_t picture) const;

  /// Fills `planes`, one for each picture from `first` on, and draws several at once.
  /// Throws a Fault::Asset that says why if no picture of the whole set covers a pixel.
  void draw(std::span<const Planes> planes, size_t first = 0) const;

 private:
  friend class Model;
  struct State;
  std::shared_ptr<const State> state_;
};

class Model {
 public:
  /// Takes the options of Task::Load. Repairs go to `warn`.
  static Model load(const std::filesystem::path& path, const Options& options = {}, const DiagnosticSink& warn = {});
  /// `name` gives the format and the folder of any side files, and need not exist. The bytes are not kept.
  static Model load(std::span<const uint8_t> bytes, const std::filesystem::path& name, const Options& options = {},
                    const DiagnosticSink& warn = {});

  std::vector<std::string> clips() const;
  std::vector<std::string> variants() const;
  std::map<uint32_t, std::string> objectNames() const;
  std::map<uint32_t, std::string> materialNames() const;

  /// Places the cameras, and draws nothing yet. Takes the options of Task::Render.
  Pictures pictures(const Options& options = {}, const DiagnosticSink& warn = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// The findings of a model or of a folder's models, gravest first for each. A fault of a model is no failure.
std::vector<Diagnostic> validate(const std::filesystem::path& input, const Options& options = {});

/// As `meshkiln convert`, with its guard against replacing an input.
void convert(const std::filesystem::path& input, const std::filesystem::path& output, const Options& options = {},
             const DiagnosticSink& warn = {});

enum class Task : uint8_t { Load, Render, Validate, Convert };

struct OptionInfo {
  std::string name, help;
  std::string type;  ///< "flag", "integer", "number", "text" or "path".
  std::vector<std::string> choices;
  bool repeatable = false;
};

/// From the same table as the command line's flags.
std::vector<OptionInfo> optionsOf(Task task);

/// As in "2.0.0".
std::string version();

}  // namespace meshkiln::api
