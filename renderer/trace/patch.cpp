#include "renderer/trace/patch.hpp"

#include <cassert>
#include <numeric>

#include "renderer/trace/sequence.hpp"

namespace meshkiln::render {

namespace {

/// A mean over paths, whose variance is judged by how the rounds differ: each of them is stratified in itself.
class NoisyMean {
 public:
  void add(g3::vec3f value, float weight) {
    round_ += value;
    roundWeight_ += weight;
  }

  void endRound() {
    if (roundWeight_ > 0) {
      sum_ += round_;
      weight_ += roundWeight_;
      squares_ += g3::dot(round_, round_) / roundWeight_;
      ++rounds_;
    }
    round_ = {};
    roundWeight_ = 0;
  }

  g3::vec3f mean() const { return weight_ > 0 ? sum_ / weight_ : g3::vec3f{}; }

  /// Summed over the channels.
  float variance() const {
    if (rounds_ < 2) return g3::dot(mean(), mean());
    return std::max(squares_ / weight_ - g3::dot(mean(), mean()), 0.0f) / static_cast<float>(rounds_ - 1);
  }

 private:
  g3::vec3f round_{}, sum_{};
  float roundWeight_ = 0, weight_ = 0, squares_ = 0;
  int rounds_ = 0;
};

constexpr float kEdgeContrast = 0.22f;  // Taken to lie between the model and its background.
constexpr float kMirroredDoubt = 0.8f;

struct PixelSums {
  NoisyMean light, uncovered, shadow;
  Path::DirectSky sky;
  g3::vec3f skyCorrection{};  ///< What `light` has been given so far for the noise in `sky`.
  g3::vec3f albedo{}, normal{}, glow{};
  float depth = 0, groundFade = 0;
  int paths = 0, surfaces = 0, grounds = 0;
  int mirrored = 0;  ///< Paths that mirrors or glass took straight to the sky.

  /// How far the filter may be trusted. What mirrors and glass show has detail that no plane of geometry tells of.
  float smoothness() const {
    return 1 - kMirroredDoubt * static_cast<float>(mirrored) / static_cast<float>(std::max(surfaces, 1));
  }

  /// Gives the round what makes `light` hold the exact open sky times the share of it that the rays have reached.
  void endRound() {
    const auto missing = [](float reached, float open, float exact) {
      return open > 0 ? std::min(reached / open, 1.0f) * (exact - open) : 0;
    };
    const g3::vec3f correction{missing(sky.reached.x, sky.open.x, sky.exact.x),
                               missing(sky.reached.y, sky.open.y, sky.exact.y),
                               missing(sky.reached.z, sky.open.z, sky.exact.z)};
    light.add(correction - skyCorrection, 0);
    skyCorrection = correction;
    for (NoisyMean* mean : {&light, &uncovered, &shadow}) mean->endRound();
  }

  /// The variance of what a display shows, taking it to show the root of light up to 1.
  float shownVariance() const {
    const g3::vec3f mean = light.mean() + uncovered.mean();
    const float level = std::max(mean.x + mean.y + mean.z, 0.0f) / 3,
                covered = static_cast<float>(surfaces) / static_cast<float>(std::max(paths, 1));
    const float edge = covered * (1 - covered) / static_cast<float>(paths + 1);
    return covered * (light.variance() + uncovered.variance()) /
               (12 * smoothness() * (level + 0.02f) * std::max(level * level, 1.0f)) +
           edge * kEdgeContrast * kEdgeContrast;
  }
};

class Patch {
 public:
  explicit Patch(const PatchJob& job)
      : job_(job),
        width_(std::min(kPatchSide, job.view.viewport.width - job.x)),
        height_(std::min(kPatchSide, job.view.viewport.height - job.y)),
        pixels_(static_cast<size_t>(width_) * height_) {}

  size_t run() {
    size_t count = 0;
    std::vector<int> active(pixels_.size());
    std::iota(active.begin(), active.end(), 0);
    for (int round = 1; !active.empty(); ++round) {
      traceRound(active);
      count += paths_.size();
      active.clear();
      for (int pixel = 0; pixel < std::ssize(pixels_) && round < job_.plan.mostRounds; ++pixel)
        if (wantsMore(pixel, round)) active.push_back(pixel);
    }
    return count;
  }

  void write(TracedFilm& film) const {
    for (int pixel = 0; pixel < std::ssize(pixels_); ++pixel) {
      const PixelSums& sums = pixels_[pixel];
      const ptrdiff_t at = film.guides.indexOf(job_.x + pixel % width_, job_.y + pixel / width_);
      const auto put = [at](NoisyPlanes& planes, g3::vec3f value, float variance) {
        planes.set(0, at, value);
        planes[kVariance][at] = variance;
      };
      if (film.hasGround && sums.groundFade > 0) {
        put(film.shadow, sums.shadow.mean(), sums.shadow.variance());
        film.guides[TracedFilm::kGround][at] = sums.groundFade / static_cast<float>(sums.paths);
      }
      if (sums.surfaces == 0) continue;
      const float share = 1 / static_cast<float>(sums.surfaces);
      const g3::vec3f albedo = sums.albedo * share, light = g3::componentMax(sums.light.mean(), {0, 0, 0});
      const g3::vec3f divisor = albedo + g3::vec3f{1, 1, 1} * TracedFilm::kDarkestAlbedo;
      const g3::vec3f plain{light.x / divisor.x, light.y / divisor.y, light.z / divisor.z};
      const float under = TracedFilm::kKnee / std::max({plain.x, plain.y, plain.z, TracedFilm::kKnee});
      const float kept = (2 - under) * under, slope = under * under;
      put(film.light, plain * kept,
          slope * slope * sums.smoothness() * sums.light.variance() * g3::dot(plain, plain) /
              (g3::dot(light, light) + 1e-12f));
      if (film.hasGlass) put(film.uncovered, sums.uncovered.mean(), sums.uncovered.variance());
      film.guides.set(TracedFilm::kAlbedo, at, albedo);
      film.guides.set(TracedFilm::kNormal, at, sums.normal * share);
      film.guides.set(TracedFilm::kGlow, at, sums.glow * share);
      film.guides[TracedFilm::kDepth][at] = sums.depth * share;
      film.guides[TracedFilm::kCoverage][at] = static_cast<float>(sums.surfaces) / static_cast<float>(sums.paths);
    }
  }

 private:
  /// It goes by the pixel's neighbours too, as one that stopped for its own lucky rounds would be too dark.
  bool wantsMore(int pixel, int round) const {
    constexpr int kEmptyAfter = 4;  // Paths that met nothing.
    const int x = pixel % width_, y = pixel / width_;
    float variance = 0, count = 0;
    bool seen = false;
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, height_ - 1); ++row) {
      for (int column = std::max(x - 1, 0); column <= std::min(x + 1, width_ - 1); ++column) {
        const PixelSums& sums = pixels_[row * width_ + column];
        seen = seen || sums.surfaces + sums.grounds > 0;
        if (round >= job_.plan.leastRounds && sums.surfaces > 0) variance += sums.shownVariance();
        ++count;
      }
    }
    if (!seen) return pixels_[pixel].paths < kEmptyAfter;
    return round < job_.plan.leastRounds || variance > count * job_.plan.noise * job_.plan.noise;
  }

  void traceRound(std::span<const int> active) {
    rays_.clear();
    paths_.clear();
    for (const int pixel : active)
      for (int i = 0; i < job_.plan.roundSamples; ++i)
        startPath(job_.x + pixel % width_, job_.y + pixel / width_, pixels_[pixel].paths + i);
    followPaths(job_.scene, rays_, paths_);
    size_t next = 0;
    for (const int pixel : active) {
      PixelSums& sums = pixels_[pixel];
      for (int i = 0; i < job_.plan.roundSamples; ++i, ++next) add(paths_[next], rays_[next], sums);
      sums.endRound();
    }
  }

  void startPath(int x, int y, int index) {
    constexpr float kFootprint = 0.4f;  // Of a pixel. The spread of the paths covers the rest.
    assert(index < static_cast<int>(SampleSequence::kLength));
    const Viewport& viewport = job_.view.viewport;
    const g3::mat4f& worldFromView = job_.view.worldFromView;
    const uint32_t seed = mixBits(static_cast<uint32_t>(y * kMaxFrameSide + x));
    const g3::vec2f place = sequence_.pair(seed, 0, index);
    const g3::vec3f aside{(static_cast<float>(x) + place.x - static_cast<float>(viewport.width) / 2) / viewport.scaleX,
                          (static_cast<float>(viewport.height) / 2 - static_cast<float>(y) - place.y) / viewport.scaleY,
                          0};
    const g3::vec3f ahead = (viewport.orthographic ? g3::vec3f{} : aside) - g3::vec3f{0, 0, 1};
    const float stretch = g3::length(ahead), cone = kFootprint / viewport.scaleY;
    Ray ray{worldFromView.transformPoint(viewport.orthographic ? aside - g3::vec3f{0, 0, viewport.zNear} : g3::vec3f{}),
            worldFromView.transformDir(ahead / stretch), viewport.orthographic ? 0 : viewport.zNear * stretch,
            Box::kHuge, sequence_.pair(seed, 1, index).x};
    if (viewport.zFar > 0)
      ray.farthest = viewport.orthographic ? viewport.zFar - viewport.zNear : viewport.zFar * stretch;
    rays_.push_back(ray);
    paths_.push_back({withW(ray.origin, viewport.orthographic ? cone : 0),
                      withW(ray.direction, 0),
                      {1, 1, 1, viewport.orthographic ? 0 : cone},
                      {},
                      ray.direction,
                      seed,
                      static_cast<uint32_t>(index)});
  }

  void add(const Path& path, const Ray& ray, PixelSums& sums) const {
    ++sums.paths;
    if (!path.metSurface) return job_.ground.hasExtent() ? addGround(path, ray, sums) : void();
    const auto finite = [](g3::vec3f value) {
      return std::isfinite(value.x + value.y + value.z) ? value : g3::vec3f{};
    };
    ++sums.surfaces;
    sums.mirrored += path.direction.w == 0 && path.diffuseBounces == 0 ? 1 : 0;
    sums.light.add(finite(path.light * job_.view.exposure), 1);
    for (const auto part : {&Path::DirectSky::reached, &Path::DirectSky::open, &Path::DirectSky::exact})
      sums.sky.*part += finite(path.sky.*part * job_.view.exposure);
    sums.uncovered.add(finite(path.uncovered), 1);
    sums.glow += finite(path.glow * job_.view.exposure);
    sums.albedo += g3::componentMax(finite(path.albedo), {0, 0, 0});
    sums.normal += finite(path.normal);
    sums.depth -= job_.view.viewport.viewFromWorld.transformPoint(ray.origin + ray.direction * path.distance).z;
  }

  /// The ground shows the share of its light that the model keeps from it. Half of that is taken to come evenly from
  /// the whole sky, which ties the model to where it stands under any lighting, and half from where the sky is bright.
  void addGround(const Path& path, const Ray& ray, PixelSums& sums) const {
    constexpr float kDarkest = 0.9f;
    const g3::vec3f centre = groundCentre(job_.ground);
    if (!(ray.direction.y < 0 && ray.origin.y > centre.y)) return;
    const g3::vec3f point = ray.origin + ray.direction * ((centre.y - ray.origin.y) / ray.direction.y),
                    offset = (point - centre) / groundRadius(job_.ground);
    const float inside = std::min(1.25f * (1 - g3::dot(offset, offset)), 1.0f);
    if (!(inside > 0)) return;
    ++sums.grounds;
    sums.groundFade += kDarkest * inside * inside * (3 - 2 * inside);
    for (uint32_t use = 2; use < 4; ++use) {
      const g3::vec2f numbers = sequence_.pair(path.seed, use, path.index);
      const float radius = std::sqrt(numbers.x), angle = 2 * g3::kPi * numbers.y;
      const g3::vec3f even{radius * std::cos(angle), std::sqrt(1 - numbers.x), radius * std::sin(angle)};
      const SkySampler::Sample& sample = job_.scene.sky.samples[static_cast<size_t>(numbers.x * SkySampler::kSamples)];
      const g3::vec3f bright = job_.scene.frame.viewFromSky.transformDir(xyzOf(sample.direction));
      for (const auto& [direction, weight] : {std::pair(even, 0.5f), std::pair(bright, bright.y)}) {
        if (weight <= 0) continue;
        const g3::vec3f passed = job_.scene.rays.transmittance({{point.x, centre.y, point.z}, direction});
        sums.shadow.add(g3::vec3f{1 - (passed.x + passed.y + passed.z) / 3, 0, 0} * weight, weight);
      }
    }
  }

  const PatchJob& job_;
  const SampleSequence& sequence_ = SampleSequence::get();
  int width_, height_;
  std::vector<PixelSums> pixels_;
  std::vector<Ray> rays_;
  std::vector<Path> paths_;
};

}  // namespace

size_t tracePatch(const PatchJob& job, TracedFilm& film) {
  Patch patch(job);
  const size_t paths = patch.run();
  patch.write(film);
  return paths;
}

}  // namespace meshkiln::render
