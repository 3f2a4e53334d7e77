#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "base/system/first_failure.hpp"
#include "meshkiln/api.hpp"
#include "tasks/api/task_options.hpp"
#include "tasks/render/camera_file.hpp"
#include "tasks/run/machine.hpp"

namespace meshkiln::api {

struct Model::State {
  std::shared_ptr<const LoadedModel> model;

  /// `read` imports with the settings that it is given.
  static Model load(const std::filesystem::path& name, const Options& options,
                    const std::function<Document(const ImportSettings&)>& read) {
    LoadCall call;
    applyOptions(call.options(), options);
    limitTextures(call.pictures.passes, call.import);
    Model loaded;
    runOnThreads(call.threads, [&] {
      loaded.state_ = std::make_shared<State>(
          State{prepareModel(read(call.import), name.string(), {.color = call.pictures.view.appearance.color})});
    });
    return loaded;
  }
};

struct Pictures::State {
  PictureSet set;
  WorldUp up;
  std::optional<int> threads;
  mutable std::atomic<bool> seen = false;

  mutable std::mutex mutex;  ///< Guards the rest, which spare each call from making them again.
  mutable std::vector<std::unique_ptr<render::Renderer>> spareRenderers;
  mutable std::pair<int, std::shared_ptr<const VariantShots>> lastVariant;

  std::shared_ptr<const VariantShots> shotsOf(int variant) const;
  void draw(const VariantShots& shots, int picture, const Planes& planes) const;
  void requireSomePixel() const;
};

namespace {

/// `values` as pixels of the renderer's type, which has the same layout.
template <class Pixel, class Value>
std::span<Pixel> asPixels(std::span<Value> values, size_t pixels, const char* name) {
  constexpr size_t kChannels = sizeof(Pixel) / sizeof(Value);
  static_assert(alignof(Pixel) <= alignof(Value));
  if (!values.empty() && values.size() != pixels * kChannels)
    throw callError(
        fmt::format("the plane {} has {} values, and the picture needs {}", name, values.size(), pixels * kChannels));
  return {reinterpret_cast<Pixel*>(values.data()), values.size() / kChannels};
}

}  // namespace

std::shared_ptr<const VariantShots> Pictures::State::shotsOf(int variant) const {
  std::unique_lock lock(mutex);
  if (lastVariant.second && lastVariant.first == variant) return lastVariant.second;
  lock.unlock();
  std::shared_ptr<const VariantShots> shots = set.shotsOf(variant);
  lock.lock();
  lastVariant = {variant, shots};
  return shots;
}

void Pictures::State::draw(const VariantShots& shots, int picture, const Planes& planes) const {
  const size_t pixels = size_t{1} * set.frame().width * set.frame().height;
  const auto normal = asPixels<g3::vec3f>(planes.normal, pixels, "normal");
  const auto cameraNormal = asPixels<g3::vec3f>(planes.cameraNormal, pixels, "cameraNormal");
  Buffer<uint8_t> ownCoverage(planes.mask.empty() && !planes.position.empty() ? pixels : 0);
  const render::Film film{
      .color = asPixels<Rgba8>(planes.color, pixels, "color"),
      .depth = asPixels<float>(planes.depth, pixels, "depth"),
      .normal = normal.empty() ? cameraNormal : normal,
      .position = asPixels<g3::vec3f>(planes.position, pixels, "position"),
      .albedo = asPixels<g3::vec3f>(planes.albedo, pixels, "albedo"),
      .objectId = asPixels<uint32_t>(planes.objectId, pixels, "objectId"),
      .materialId = asPixels<uint32_t>(planes.materialId, pixels, "materialId"),
      .coverage = planes.mask.empty() ? ownCoverage : asPixels<uint8_t>(planes.mask, pixels, "mask")};

  std::unique_lock lock(mutex);
  if (spareRenderers.empty()) spareRenderers.push_back(std::make_unique<render::Renderer>());
  std::unique_ptr<render::Renderer> renderer = std::move(spareRenderers.back());
  spareRenderers.pop_back();
  lock.unlock();
  const PictureKey key = set.keyOf(picture);
  if (shots.of(key).draw(key.frame, *renderer, film).anyVisible) seen = true;

  const PassSpace space(set, key, up);
  for (size_t i = 0; i < cameraNormal.size(); ++i) cameraNormal[i] = space.cameraNormal(film.normal[i]);
  for (g3::vec3f& value : normal) value = space.normal(value);
  for (size_t i = 0; i < film.position.size(); ++i)
    if (film.coverage[i] != 0) film.position[i] = space.position(film.position[i]);
  lock.lock();
  spareRenderers.push_back(std::move(renderer));
}

void Pictures::State::requireSomePixel() const {
  if (seen) return;
  const std::shared_ptr<const VariantShots> shots = set.shotsOf(0);
  if (!shots->showAnything()) throw shots->shots.front().explainBlank();
  seen = true;
}

size_t Pictures::size() const { return static_cast<size_t>(state_->set.size()); }
int Pictures::width() const { return state_->set.frame().width; }
int Pictures::height() const { return state_->set.frame().height; }
double Pictures::scale() const { return state_->set.placement().scale; }

std::array<double, 3> Pictures::offset() const {
  const Point offset = inAxes(state_->up, state_->set.placement().offset);
  return {offset.x, offset.y, offset.z};
}

Picture Pictures::describe(size_t picture) const {
  if (picture >= size()) throw callError(fmt::format("there is no picture {} of {}", picture, size()));
  const PictureSet& set = state_->set;
  const PictureKey key = set.keyOf(static_cast<int>(picture));
  const WorldCamera camera = worldCameraOf(set, key, state_->up);
  return {set.variantNames()[key.variant],
          set.clipNames()[key.clip],
          set.viewNames()[key.view],
          key.frame,
          set.timeline(key.clip).moments[key.frame].seconds,
          camera.worldFromCamera,
          camera.focalLength,
          camera.orthographic};
}

void Pictures::draw(std::span<const Planes> planes, size_t first) const {
  if (first > size() || planes.size() > size() - first)
    throw callError(fmt::format("there are only {} pictures", size()));
  const auto begin = static_cast<int>(first), end = static_cast<int>(first + planes.size());
  const int perVariant = state_->set.picturesPerVariant();
  runOnThreads(state_->threads, [&] {
    FirstFailure failure;
    for (int variant = begin / perVariant; variant * perVariant < end; ++variant) {
      const std::shared_ptr<const VariantShots> shots = state_->shotsOf(variant);
      tbb::parallel_for(
          std::max(begin, variant * perVariant), std::min(end, (variant + 1) * perVariant), [&](int picture) {
            failure.attempt([&] {
              tbb::this_task_arena::isolate([&] { state_->draw(*shots, picture, planes[picture - begin]); });
            });
          });
    }
    failure.rethrow();
    state_->requireSomePixel();
  });
}

Model Model::load(const std::filesystem::path& path, const Options& options, const DiagnosticSink& warn) {
  return State::load(path, options, [&](const ImportSettings& import) { return importModel(path, import, warn); });
}

Model Model::load(std::span<const uint8_t> bytes, const std::filesystem::path& name, const Options& options,
                  const DiagnosticSink& warn) {
  return State::load(name, options,
                     [&](const ImportSettings& import) { return importModel(bytes, name, import, warn); });
}

std::vector<std::string> Model::clips() const { return namesOf(state_->model->model(), state_->model->model().clips); }
std::vector<std::string> Model::variants() const {
  return namesOf(state_->model->model(), state_->model->model().variants);
}
std::map<uint32_t, std::string> Model::objectNames() const { return objectNamesOf(state_->model->model()); }
std::map<uint32_t, std::string> Model::materialNames() const { return materialNamesOf(state_->model->model()); }

Pictures Model::pictures(const Options& options, const DiagnosticSink& warn) const {
  RenderCall call;
  applyOptions(call.options(), options);
  resolveCameras(call.pictures, warn);
  ViewSettings& view = call.pictures.view;
  view.timing.playsUnasked = leavesClipOpen(view) && asksForFrames(view.timing);
  Pictures pictures;
  runOnThreads(call.threads, [&] {
    const std::string name = std::filesystem::path(state_->model->name).stem();
    pictures.state_.reset(new Pictures::State{
        {state_->model, view, frameSettingsOf(view.appearance.look), name, warn}, call.pictures.worldUp, call.threads});
  });
  return pictures;
}

}  // namespace meshkiln::api
