#include "renderer/trace/ray_scene.hpp"

#include <tbb/task_arena.h>

#include <bit>
#include <cassert>
#include <mutex>

#include "renderer/trace/embree.hpp"
#include "renderer/trace/sequence.hpp"

namespace meshkiln::render {

namespace {

/// A place on a triangle, whose attributes a filter reads one ray at a time.
class HitPlace {
 public:
  HitPlace(const SweepDraw& draw, const RTCHit& hit)
      : draw_(draw),
        corners_(&draw.source->geometry->indices[size_t{hit.primID} * 3]),
        weights_{1 - hit.u - hit.v, hit.u, hit.v} {}

  /// The nearest texel, from 0 to 1 and not decoded. White without a map.
  g3::vec4f texel(g3::MapRole role) const {
    const Map& map = draw_.source->material->map(role);
    if (!map.texture) return {1, 1, 1, 1};
    const Buffer<g3::vec4f>& second = draw_.source->geometry->secondUvs;
    const g3::vec4f uv = map.sampling.uvSet == 1 && !second.empty()
                             ? mixed(second.data())
                             : g3::vec4f{mixed(draw_.positions).w, mixed(draw_.normals).w};
    const float(&t)[6] = map.sampling.uvTransform;
    const MipChain& chain = map.texture->levels;
    const int x = wrapped(uv.x * t[0] + uv.y * t[1] + t[2], map.sampling.wrapU, chain.widths[0]);
    const int y = wrapped(uv.x * t[3] + uv.y * t[4] + t[5], map.sampling.wrapV, chain.heights[0]);
    const auto color = std::bit_cast<Rgba8>(chain.row(0, y)[x]);
    return g3::vec4f{float(color.r), float(color.g), float(color.b), float(color.a)} * (1.0f / 255);
  }

  float alpha() const {
    return draw_.source->material->appearance.baseColor.a * texel(g3::MapRole::BaseColor).w *
           (draw_.colors != nullptr ? mixed(draw_.colors).w : 1);
  }

  /// What glass lets through one of its walls. A square is near enough to sRGB for a shadow's tint.
  g3::vec3f clearness() const {
    constexpr float kUnreflected = 0.92f;  // By glass, over all angles.
    const g3::Appearance& surface = draw_.source->material->appearance;
    const g3::vec4f color = texel(g3::MapRole::BaseColor);
    const float clear = surface.transmission * texel(g3::MapRole::Transmission).x *
                        (1 - surface.metallic * texel(g3::MapRole::MetallicRoughness).z);
    return g3::vec3f{surface.baseColor.r * color.x * color.x, surface.baseColor.g * color.y * color.y,
                     surface.baseColor.b * color.z * color.z} *
           (std::clamp(clear, 0.0f, 1.0f) * kUnreflected);
  }

 private:
  g3::vec4f mixed(const g3::vec4f* values) const {
    return values[corners_[0]] * weights_.x + values[corners_[1]] * weights_.y + values[corners_[2]] * weights_.z;
  }

  static int wrapped(float coordinate, g3::Wrap wrap, int size) {
    if (wrap == g3::Wrap::Repeat) coordinate -= std::floor(coordinate);
    if (wrap == g3::Wrap::Mirror) coordinate = 1 - std::fabs(1 - (coordinate - 2 * std::floor(coordinate / 2)));
    return coordinate > 0 ? std::min(static_cast<int>(std::min(coordinate, 1.0f) * static_cast<float>(size)), size - 1)
                          : 0;
  }

  const SweepDraw& draw_;
  const uint32_t* corners_;
  g3::vec3f weights_;
};

RTCRay embreeRayOf(const Ray& ray) {
  return {ray.origin.x,
          ray.origin.y,
          ray.origin.z,
          ray.nearest,
          ray.direction.x,
          ray.direction.y,
          ray.direction.z,
          0,
          ray.farthest,
          ~0u,
          0,
          0};
}

/// Embree leaves undefined what a ray does that is not finite.
bool isCastable(const Ray& ray) {
  constexpr float kLargest = 1e18f;
  return std::fabs(ray.origin.x) + std::fabs(ray.origin.y) + std::fabs(ray.origin.z) < kLargest &&
         g3::dot(ray.direction, ray.direction) < kLargest && ray.nearest >= 0 && ray.farthest > ray.nearest;
}

bool stopsAllLight(const Draw& draw) {
  return coverageOf(draw) == Coverage::Opaque && draw.material->appearance.transmission <= 0;
}

/// All that decides where the triangles lie, and which filters they need.
std::string shapeKeyOf(const DrawList& list, std::span<const SweepDraw> draws) {
  std::string key;
  const auto add = [&]<class Value>(const Value* values, size_t count) {
    key.append(reinterpret_cast<const char*>(values), count * sizeof(Value));
  };
  for (const SweepDraw& posed : draws) {
    const Draw& draw = *posed.source;
    const uint64_t facts[] = {draw.geometry->serial, stopsAllLight(draw), draw.joints.count, draw.morphWeights.count};
    add(facts, std::size(facts));
    add(&draw.worldFromLocal, 1);
    if (draw.joints.count > 0) add(&list.jointMatrices[draw.joints.first], draw.joints.count);
    if (draw.morphWeights.count > 0) add(&list.morphWeights[draw.morphWeights.first], draw.morphWeights.count);
  }
  return key;
}

}  // namespace

/// What the filters of one ray know.
struct RayScene::Query {
  EmbreeContext context;  ///< First, as a filter is given its address.
  const RayScene* scene;
  const Ray* ray;
  Faces faces;
  g3::vec3f passed;

  bool isBack(const RTCHit& hit) const {
    return (g3::dot({hit.Ng_x, hit.Ng_y, hit.Ng_z}, ray->direction) > 0) != scene->draws_[hit.geomID].mirrored;
  }

  /// The share of the surface that is there at all.
  float opacityAt(const RTCHit& hit) const {
    const Coverage coverage = scene->coverages_[hit.geomID];
    if (coverage == Coverage::Opaque) return 1;
    const SweepDraw& draw = scene->draws_[hit.geomID];
    const float alpha = HitPlace(draw, hit).alpha();
    return coverage == Coverage::Blended                            ? std::clamp(alpha, 0.0f, 1.0f)
           : alpha >= draw.source->material->appearance.alphaCutoff ? 1
                                                                    : 0;
  }

  bool stopsAt(const RTCHit& hit) const {
    if (faces != Faces::All && !keepsFace(hit)) return false;
    const float opacity = opacityAt(hit);
    if (opacity == 1) return true;
    // Each layer turns the ray's one number by its own amount, so that they are independent and each is stratified.
    const float turned = ray->chance + unitOfBits(mixBits(hit.primID * 0x9E3779B9u + hit.geomID));
    return turned - std::floor(turned) < opacity;
  }

  bool keepsFace(const RTCHit& hit) const {
    const Draw& draw = *scene->draws_[hit.geomID].source;
    const Culling culling = faces == Faces::Front ? Culling::Back : draw.style.culling;
    if (!isBack(hit)) return culling != Culling::Front;
    return culling == Culling::ByMaterial ? draw.material->appearance.doubleSided : culling != Culling::Back;
  }

  bool blocksAt(const RTCHit& hit) {
    const SweepDraw& draw = scene->draws_[hit.geomID];
    const g3::vec3f clear =
        draw.source->material->appearance.transmission > 0 ? HitPlace(draw, hit).clearness() : g3::vec3f{};
    const g3::vec3f share = g3::lerp({1, 1, 1}, clear, opacityAt(hit));
    passed = productOf(passed, share);
    return passed.x + passed.y + passed.z < 1e-3f;
  }

  template <auto kAccepts>
  static void filter(const RTCFilterFunctionNArguments* arguments) {
    assert(arguments->N == 1);
    Query& query = *reinterpret_cast<Query*>(arguments->context);
    if (!(query.*kAccepts)(rtcGetHitFromHitN(arguments->hit, 1, 0))) arguments->valid[0] = 0;
  }
};

class RayTree {
 public:
  explicit RayTree(std::string shapeKey) : key_(std::move(shapeKey)), scene(embree.rtcNewScene(embree.device)) {}
  ~RayTree() { embree.rtcReleaseScene(scene); }
  RayTree(const RayTree&) = delete;
  RayTree& operator=(const RayTree&) = delete;

  /// A tree that some renderer holds for the same key, or else a new one that is not yet built.
  static std::shared_ptr<RayTree> share(std::string key) {
    static std::mutex mutex;
    static std::vector<std::weak_ptr<RayTree>> living;
    const std::scoped_lock lock(mutex);
    std::erase_if(living, [](const std::weak_ptr<RayTree>& tree) { return tree.expired(); });
    for (const std::weak_ptr<RayTree>& held : living)
      if (std::shared_ptr<RayTree> tree = held.lock(); tree && tree->key_ == key) return tree;
    auto tree = std::make_shared<RayTree>(std::move(key));
    living.push_back(tree);
    return tree;
  }

  /// Isolated, the thread that holds the lock cannot take up another frame and then wait for itself.
  void buildOnce(std::span<const SweepDraw> draws, RTCFilterFunctionN stops, RTCFilterFunctionN blocks) {
    const std::scoped_lock lock(building_);
    if (built_) return;
    embree.rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    for (uint32_t index = 0; index < draws.size(); ++index)
      attach(draws[index], index, stops, stopsAllLight(*draws[index].source) ? nullptr : blocks);
    tbb::this_task_arena::isolate([&] { embree.rtcCommitScene(scene); });
    embree.check();
    built_ = true;
  }

 private:
  void attach(const SweepDraw& draw, uint32_t index, RTCFilterFunctionN stops, RTCFilterFunctionN blocks) const {
    const Geometry& source = *draw.source->geometry;
    const std::unique_ptr<RTCGeometryTy, void (*)(RTCGeometry)> mesh(
        embree.rtcNewGeometry(embree.device, RTC_GEOMETRY_TYPE_TRIANGLE), embree.rtcReleaseGeometry);
    auto* const positions = static_cast<g3::vec3f*>(embree.rtcSetNewGeometryBuffer(
        mesh.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(g3::vec3f), source.positions.size()));
    auto* const indices = static_cast<uint32_t*>(embree.rtcSetNewGeometryBuffer(
        mesh.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(uint32_t), source.triangleCount()));
    embree.check();
    for (size_t i = 0; i < source.positions.size(); ++i)
      positions[i] = draw.viewFromLocal.transformPoint({draw.positions[i].x, draw.positions[i].y, draw.positions[i].z});
    std::copy_n(source.indices.data(), 3 * source.triangleCount(), indices);
    embree.rtcSetGeometryIntersectFilterFunction(mesh.get(), stops);
    embree.rtcSetGeometryOccludedFilterFunction(mesh.get(), blocks);
    embree.rtcCommitGeometry(mesh.get());
    embree.rtcAttachGeometryByID(scene, mesh.get(), index);
  }

  std::string key_;
  std::mutex building_;
  bool built_ = false;

 public:
  const Embree& embree = Embree::get();
  RTCScene scene;
};

void RayScene::set(const DrawList& list, std::span<const PosedDraw> posed) {
  draws_.clear();
  coverages_.clear();
  for (const PosedDraw& draw : posed) {
    if (draw.source->geometry->shape != Shape::Triangles || draw.source->geometry->elementless()) continue;
    draws_.emplace_back(SweepDraw{draw, draw.source->worldFromLocal}).keepBack = true;
    coverages_.push_back(coverageOf(*draw.source));
  }
  const std::shared_ptr<RayTree> tree = RayTree::share(shapeKeyOf(list, draws_));
  tree_ = tree;
  tree->buildOnce(draws_, Query::filter<&Query::stopsAt>, Query::filter<&Query::blocksAt>);
}

Hit RayScene::intersect(const Ray& ray, Faces faces) const {
  if (!isCastable(ray)) return {};
  Query query{{}, this, &ray, faces};
  RTCRayHit cast{embreeRayOf(ray)};
  RTCHit& hit = cast.hit;
  hit.geomID = RTC_INVALID_GEOMETRY_ID;
  tree_->embree.intersect(tree_->scene, query.context, cast);
  if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
  const g3::vec3f face{hit.Ng_x, hit.Ng_y, hit.Ng_z};
  return {hit.geomID,       hit.primID, hit.u, hit.v, cast.ray.tfar, g3::dot(face, ray.direction) > 0 ? -face : face,
          query.isBack(hit)};
}

Hit RayScene::nearestHit(const Ray& ray) const { return intersect(ray, Faces::All); }

Hit RayScene::seenByCamera(const Ray& ray) const {
  constexpr float kSamePlace = 1 + 0x1p-19f;
  const Hit hit = intersect(ray, Faces::Unculled);
  if (hit.draw == Hit::kNone || !hit.back || draws_[hit.draw].source->style.culling == Culling::Front) return hit;
  // Of two faces that lie back to back, the one that faces the camera is seen.
  const Hit front = intersect(
      {ray.origin, ray.direction, hit.distance / kSamePlace, hit.distance * kSamePlace, ray.chance}, Faces::Front);
  return front.draw != Hit::kNone ? front : hit;
}

g3::vec3f RayScene::transmittance(const Ray& ray) const {
  if (!isCastable(ray)) return {};
  Query query{{}, this, &ray, Faces::All, {1, 1, 1}};
  RTCRay cast = embreeRayOf(ray);
  tree_->embree.occlude(tree_->scene, query.context, cast);
  return cast.tfar < 0 ? g3::vec3f{} : query.passed;
}

}  // namespace meshkiln::render
