#include "tasks/convert/fit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/encode/png.hpp"
#include "tasks/convert/judge.hpp"
#include "tasks/convert/tradeoffs.hpp"

namespace meshkiln {
namespace {

/// While geometry and motion are weighed, textures are this small, which is quick and still shows a moved uv.
constexpr int kProbeTextureSide = 256;

/// Of the best predictions, this many are made for their true size, and this many that fit are drawn.
constexpr int kMostTrials = 24, kMostFinalists = 4;

/// A step along each axis.
using Choice = std::array<size_t, kTradeoffAxes>;

struct Weighed {
  double bytes = INFINITY;  ///< Of the parts that the axis changes.
  double error = 0;
};

struct Prediction {
  Choice choice;
  double bytes;
  double error;
};

double bytesOfAxis(const ModelSizes& sizes, size_t axis) {
  const auto of = [&](Part part) { return static_cast<double>(sizes.flashByPart[static_cast<size_t>(part)]); };
  if (axis == kTextureAxis) return of(Part::Textures);
  if (axis == kMotionAxis) return of(Part::Animation);
  return of(Part::Vertices) + of(Part::Indices) + of(Part::Skinning) + of(Part::Morphs);
}

/// The same content in a form that the renderer draws as the source is drawn.
BakedModel bakeToView(Document document, Recipe recipe) {
  recipe.shape.leftHanded = recipe.shape.flipV = false;
  recipe.bake.conventions = 0;
  recipe.bake.vertexLayout.reset();
  recipe.bake.mipLevels = false;
  if (recipe.bake.textureFormat == TextureFormat::Source) recipe.bake.textureFormat = TextureFormat::Rgba8888;
  shape(document, recipe.shape, {});
  if (recipe.imageCodec == ImageCodec::Jpeg || recipe.imageCodec == ImageCodec::WebP)
    encodeImages(document, recipe.imageCodec, recipe.imageQuality);
  return bake(std::move(document), recipe.bake);
}

/// Each axis is weighed alone, and errors are taken to add. That ranks every combination without making it.
class FitSearch {
 public:
  FitSearch(const Document& document, const ConvertSettings& settings, const Recipe& compact, const Judge& judge,
            std::string file)
      : document_(document),
        compact_(compact),
        judge_(judge),
        budget_(*settings.fit.bytes),
        file_(std::move(file)),
        displaySide_(settings.fit.displaySide),
        steps_(tradeoffsFor(document, compact, settings)) {}

  Choice run() {
    Choice coarsest{};
    for (size_t axis = 0; axis < kTradeoffAxes; ++axis) coarsest[axis] = steps_[axis].size() - 1;
    if (const ModelSizes sizes = sizesOf(coarsest); sizes.flash > budget_) refuse(sizes);

    std::vector<Prediction> predictions = predict();
    std::ranges::stable_sort(predictions, {}, [](const Prediction& p) { return std::pair(p.error, p.bytes); });
    std::vector<std::pair<double, Choice>> finalists;
    double ceiling = static_cast<double>(budget_) * 1.05;  // Lowered by each prediction that proves too hopeful.
    int trials = 0;
    for (const Prediction& prediction : predictions) {
      if (prediction.bytes > ceiling) continue;
      const size_t bytes = sizesOf(prediction.choice).flash;
      if (bytes <= budget_)
        finalists.emplace_back(judge_.penalty(view(prediction.choice).model()), prediction.choice);
      else
        ceiling = std::min(ceiling, prediction.bytes) * (trials < kMostTrials / 2 ? 0.995 : 0.97);
      if (++trials == kMostTrials || finalists.size() == kMostFinalists) break;
    }
    return finalists.empty() ? coarsest : std::ranges::min(finalists).second;
  }

  Recipe recipeOf(const Choice& choice) const {
    Recipe recipe = compact_;
    for (size_t axis = 0; axis < kTradeoffAxes; ++axis) steps_[axis][choice[axis]].apply(recipe);
    return recipe;
  }

  std::vector<std::string> lossesOf(const Choice& choice) const {
    std::vector<std::string> losses;
    for (size_t axis = 0; axis < kTradeoffAxes; ++axis)
      if (const std::string& loss = steps_[axis][choice[axis]].loss; !loss.empty()) losses.push_back(loss);
    return losses;
  }

 private:
  BakedModel view(const Choice& choice) const { return bakeToView(document_, recipeOf(choice)); }
  ModelSizes sizesOf(const Choice& choice) const { return produce(document_, recipeOf(choice), {file_}).emitted.sizes; }

  std::vector<Weighed> weighTextures() const {
    std::vector<Weighed> weights;
    for (const Tradeoff& step : steps_[kTextureAxis]) {
      Weighed& weight = weights.emplace_back();
      // Where a step saves under a hundredth of the budget, the one before it will do.
      const bool isFirstOrLast = weights.size() == 1 || weights.size() == steps_[kTextureAxis].size();
      if (step.leastBytes > budget_ || (step.leastBytes < budget_ / 100 && !isFirstOrLast)) continue;
      Recipe recipe{};
      step.apply(recipe);
      weight = {static_cast<double>(step.leastBytes), judge_.penalty(bakeToView(document_, recipe).model())};
    }
    return weights;
  }

  /// Also returns the bytes that no axis changes.
  double weighAll(std::array<std::vector<Weighed>, kTradeoffAxes>& weights) const {
    ModelSizes finest;
    weights[kTextureAxis] = weighTextures();
    Document probe = document_;
    resizeImages(probe, {kProbeTextureSide});
    const Judge probeJudge(bake(probe).model(), displaySide_);
    for (const size_t axis : {kPrecisionAxis, kTriangleAxis, kMotionAxis}) {
      for (size_t step = 0; step < steps_[axis].size(); ++step) {
        if (step == 0 && axis != kPrecisionAxis) {  // The first step of every axis is the same conversion.
          weights[axis].push_back({bytesOfAxis(finest, axis), weights[kPrecisionAxis][0].error});
          continue;
        }
        Choice choice{};
        choice[axis] = step;
        Recipe recipe = recipeOf(choice);
        recipe.shape.images = {};
        recipe.bake.textureFormat =
            recipe.kind == OutputKind::ShapoGfxHeader ? TextureFormat::Auto : TextureFormat::Rgba8888;
        const Product product = produce(probe, recipe, {file_});
        const BakedModel seen = bakeToView(probe, recipe);
        weights[axis].push_back({bytesOfAxis(product.emitted.sizes, axis), probeJudge.penalty(seen.model())});
        if (step == 0) finest = product.emitted.sizes;
      }
    }
    return static_cast<double>(finest.flashByPart[static_cast<size_t>(Part::Structure)]);
  }

  std::vector<Prediction> predict() const {
    std::array<std::vector<Weighed>, kTradeoffAxes> weights;
    const double fixedBytes = weighAll(weights);
    size_t combinations = 1;
    for (const std::vector<Weighed>& axis : weights) combinations *= axis.size();
    std::vector<Prediction> predictions(combinations);
    for (size_t i = 0; i < combinations; ++i) {
      Prediction& prediction = predictions[i];
      for (size_t axis = 0, rest = i; axis < kTradeoffAxes; rest /= weights[axis++].size()) {
        prediction.choice[axis] = rest % weights[axis].size();
        prediction.error += weights[axis][prediction.choice[axis]].error;
      }
      const auto bytes = [&](size_t axis) { return weights[axis][prediction.choice[axis]].bytes; };
      const double shareOfVertices = bytes(kTriangleAxis) / std::max(1.0, weights[kTriangleAxis][0].bytes);
      prediction.bytes =
          fixedBytes + bytes(kTextureAxis) + bytes(kMotionAxis) + bytes(kPrecisionAxis) * shareOfVertices;
    }
    return predictions;
  }

  [[noreturn]] void refuse(const ModelSizes& sizes) const {
    std::vector<std::string> parts;
    for (size_t part = 0; part < kPartCount; ++part)
      if (sizes.flashByPart[part] > 0)
        parts.push_back(fmt::format("{} {}", nameOf(static_cast<Part>(part)), sizes.flashByPart[part]));
    const bool clipsWeigh = bytesOfAxis(sizes, kMotionAxis) > 0;
    throw Error(Fault::Asset, {.file = file_,
                               .message = fmt::format("it does not fit {} bytes: at its coarsest it takes {} ({})",
                                                      budget_, sizes.flash, fmt::join(parts, ", ")),
                               .remedy = clipsWeigh ? "Raise --fit, or keep fewer clips with --clip" : "Raise --fit"});
  }

  const Document& document_;
  const Recipe& compact_;
  const Judge& judge_;
  const size_t budget_;
  const std::string file_;
  const int displaySide_;
  const std::array<std::vector<Tradeoff>, kTradeoffAxes> steps_;
};

}  // namespace

void simplifyToCounts(const Document& document, ConvertSettings& settings, const Recipe& recipe,
                      const LimitReporter& limits) {
  constexpr float kLeastError = 1e-5f, kMostError = 0.25f;
  constexpr int kHalvings = 10;
  Document bare = document;
  bare.clips.clear();
  for (Image& image : bare.images) image = {{1, 1, {Rgba8{}}}};
  ShapeSettings trial = recipe.shape;
  Counts counts;
  const auto meets = [&] {
    Document shaped = bare;
    shape(shaped, trial, {});
    counts = countsOf(shaped, false);
    return (settings.fit.vertices == 0 || counts.vertices <= settings.fit.vertices) &&
           (settings.fit.triangles == 0 || counts.triangles <= settings.fit.triangles);
  };
  if (meets()) return;
  trial.simplifyRatio = 0;
  float low = kLeastError, high = trial.simplifyError = kMostError;
  if (!meets())
    throw Error(Fault::Asset,
                {.file = limits.file,
                 .message = fmt::format("at its coarsest it has {} vertices and {} triangles", counts.vertices,
                                        counts.triangles),
                 .remedy = "Raise --fit-vertices or --fit-triangles; seams and open borders cannot be simplified"});
  for (int i = 0; i < kHalvings; ++i) {
    trial.simplifyError = std::sqrt(low * high);
    (meets() ? high : low) = trial.simplifyError;
  }
  settings.shape.simplifyRatio = 0;
  settings.shape.simplifyError = high;
}

Fitted fitToBudget(Document document, const ConvertSettings& settings, const std::filesystem::path& output,
                   const LimitReporter& limits) {
  // What the call itself gives up is no error of the fit's.
  Recipe recipe = recipeFor(settings, limits.file, output);
  shape(document, {.dropTextures = recipe.shape.dropTextures, .keyColor = recipe.shape.keyColor}, limits);
  recipe.shape.dropTextures = false;
  const Judge judge(bake(document).model(), settings.fit.displaySide);

  FitOutcome outcome{*settings.fit.bytes};
  if (produce(document, recipe, {limits.file}).emitted.sizes.flash > outcome.budget) {
    ConvertSettings compacted = settings;
    compacted.compact = true;
    compacted.shape.dropTextures = false;
    Recipe compact = recipeFor(compacted, limits.file, output);
    // Packed indices leave g3::Primitive::indices null, so a header has them only where they make real room.
    constexpr size_t kLeastShareOfBudget = 20;
    const bool packsIndices =
        compact.kind == OutputKind::Header && !settings.packIndices &&
        countsOf(document, true).triangles * 3 * sizeof(uint16_t) * kLeastShareOfBudget > outcome.budget;
    compact.bake.packIndices |= packsIndices;
    if (compact.shape.pruneObjects) pruneObjects(document);
    FitSearch search(document, settings, compact, judge, limits.file);
    const Choice choice = search.run();
    recipe = search.recipeOf(choice);
    outcome.gaveUp = search.lossesOf(choice);
    if (packsIndices) outcome.gaveUp.emplace_back("indices: packed, with no loss (--pack-indices on)");
    resizeImages(document, recipe.shape.images);  // Here it is one of the losses, and not a limit to report.
  }

  const BakedModel seen = bakeToView(document, recipe);
  outcome.psnr = judge.compare(seen.model()).psnr();
  if (outcome.psnr < settings.fit.minPsnr)
    throw Error(Fault::Asset, {.file = limits.file,
                               .message = fmt::format(
                                   "the best result within {} bytes is {:.1f} dB from the source, under the floor of "
                                   "{} dB; it gives up {}",
                                   outcome.budget, outcome.psnr, settings.fit.minPsnr,
                                   outcome.gaveUp.empty() ? "what the options ask"
                                                          : fmt::format("{}", fmt::join(outcome.gaveUp, "; "))),
                               .remedy = "Raise --fit, keep fewer clips with --clip, or lower --min-psnr"});
  return {produce(std::move(document), recipe, limits), std::move(outcome),
          settings.fit.picture.empty() ? "" : encodePng(judge.picture(seen.model()))};
}

}  // namespace meshkiln
