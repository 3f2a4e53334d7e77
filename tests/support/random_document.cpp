#include "tests/support/random_document.hpp"

#include <algorithm>
#include <random>

#include "pipeline/bake/host_pose.hpp"

namespace meshkiln::test {
namespace {

class DocumentDice {
 public:
  explicit DocumentDice(uint32_t seed) : engine_(seed) {}

  Document roll() {
    Document document{.scenes = {{"Stage", {0}}}, .cameras = {{"Eye"}}, .lights = {{"Lamp"}}};
    for (int i = 0; i < kNodes; ++i) {
      document.nodes.push_back({"Node" + std::to_string(i), {vector(), rotation()}});
      if (i > 0) document.nodes[below(i)].children.push_back(i);
    }
    document.nodes[7].transform.scale = {-1, 1.5f, 1};
    document.nodes[8].matrix = mat4f::translation(vector()) * mat4f::scaling(0.5f, 1, 2);
    document.nodes[2].camera = document.nodes[3].light = document.nodes[5].skin = document.nodes[5].mesh = 0;
    document.nodes[6].mesh = document.nodes[7].mesh = 1;
    document.nodes[8].mesh = 2;
    document.nodes.push_back({.name = "Unused", .mesh = 1});
    document.meshes = {{"Skinned", {skinned(0), skinned(1)}, {{"Bulge", 0.25f}, {"Dent"}}},
                       {"Shared", {patch(1), patch(1)}},
                       {"Wires", {patch(0), patch(kNone, Topology::Lines), patch(kNone, Topology::Points)}},
                       {"Unused", {patch(2)}}};
    document.skins.push_back({"Bones", {0, 1, 2, 3, 4}});
    for (int joint = 0; joint < 5; ++joint)
      document.skins[0].jointFromMesh.push_back(g3::Transform{vector(), rotation()}.matrix());
    addMaterials(document);
    document.clips = {clip("Smooth", Interpolation::Linear),
                      clip("Other", below(2) == 0 ? Interpolation::Step : Interpolation::Cubic)};
    return document;
  }

 private:
  static constexpr int kNodes = 9, kSide = 4;

  int below(int limit) { return static_cast<int>(engine_() % limit); }
  float number() { return static_cast<float>(below(2001) - 1000) / 1000; }
  vec3f vector() { return {number(), number(), number()}; }
  quatf rotation() { return normalize(quatf{number(), number(), number(), 1}); }

  /// A bumpy square. Its last vertex repeats the first, and is used in its place once.
  Primitive patch(int material, Topology topology = Topology::Triangles) {
    Primitive primitive{.topology = topology, .material = material};
    const vec3f origin = vector();
    for (uint32_t y = 0; y < kSide; ++y) {
      for (uint32_t x = 0; x < kSide; ++x) {
        const vec2f uv = vec2f{static_cast<float>(x), static_cast<float>(y)} * (1.0f / kSide);
        primitive.positions.push_back(origin + vec3f{uv.x * 2, uv.y * 2, number() / 5});
        primitive.normals.push_back(normalize(vec3f{number(), number(), 2}));
        primitive.uvs[0].push_back(uv);
        primitive.colors.push_back({1, uv.x, 0.5f, 1});
        const uint32_t at = y * kSide + x;
        if (x + 1 < kSide && y + 1 < kSide)
          primitive.indices.insert(primitive.indices.end(),
                                   {at, at + 1, at + kSide + 1, at, at + kSide + 1, at + kSide});
      }
    }
    const auto repeatFirst = [](auto&... arrays) { (arrays.push_back(arrays[0]), ...); };
    repeatFirst(primitive.positions, primitive.normals, primitive.uvs[0], primitive.colors);
    primitive.indices[0] = kSide * kSide;
    return primitive;
  }

  Primitive skinned(int material) {
    Primitive primitive = patch(material);
    primitive.influences = 3;
    primitive.targets.resize(2);
    for (uint32_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
      const auto joint = static_cast<uint16_t>(vertex % (kSide * kSide) / kSide);
      const float share = 0.75f + number() / 4;
      primitive.joints.insert(primitive.joints.end(), {joint, static_cast<uint16_t>(joint + 1), 0});
      primitive.weights.insert(primitive.weights.end(), {share, 1 - share, 0});
      const auto method = static_cast<g3::SkinMethod>(below(3));
      if (material == 1)
        primitive.skinBlends.push_back({method, primitive.positions[vertex] + vector() / 4, vector() / 4});
      if (const int morph = below(4); morph < 2 && material == 0) {
        primitive.targets[morph].vertices.push_back(vertex);
        primitive.targets[morph].positions.push_back(vector() / 3);
      }
    }
    return primitive;
  }

  void addMaterials(Document& document) {
    for (int i = 0; i < 3; ++i) {
      Image& image = document.images.emplace_back(Image{{8 - i, 4 + i}, "Image" + std::to_string(i)});
      image.resize(image.width, image.height);
      for (Rgba8& pixel : image.pixels)
        for (size_t channel = 0; channel < 4; ++channel) pixel[channel] = channel == 3 && i != 1 ? 255 : below(256);
      document.materials.push_back({"Material" + std::to_string(i), {.metallic = 0, .doubleSided = true}});
      document.materials[i].map(g3::MapRole::BaseColor).image = i;
    }
    document.materials[1].surface.alphaMode = g3::AlphaMode::Mask;
  }

  Clip clip(const char* name, Interpolation interpolation) {
    Clip result{name,
                1,
                {{0, TrackTarget::Translation},
                 {1, TrackTarget::Rotation},
                 {3, TrackTarget::Rotation},
                 {6, TrackTarget::Scale},
                 {5, TrackTarget::MorphWeights},
                 {2, TrackTarget::FieldOfView}}};
    for (Track& track : result.tracks) {
      track.interpolation = interpolation;
      const size_t widths[] = {3, 4, 3, 2, 1};
      std::vector<float> value(widths[static_cast<size_t>(track.target)], 0.5f);
      for (int key = 0; key <= 30; ++key) {
        track.times.push_back(static_cast<float>(key) / 30);
        for (float& component : value) component += key % 8 < 4 ? number() / 30 : 0;
        const std::vector<float> slope(interpolation == Interpolation::Cubic ? value.size() : 0, number());
        for (const auto& part : {slope, value, slope})
          track.values.insert(track.values.end(), part.begin(), part.end());
      }
    }
    return result;
  }

  std::mt19937 engine_;
};

}  // namespace

Document randomDocument(uint32_t seed) { return DocumentDice(seed).roll(); }

std::vector<Element> posedElements(const g3::Model& model, int clip, float seconds) {
  std::vector<Element> elements;
  forEachPosedPrimitive(model, model.defaultScene, clip, seconds, [&](const g3::PosedPrimitive& posed) {
    const auto corners = static_cast<uint32_t>(posed.geometry.topology);
    for (uint32_t first = 0; first < posed.geometry.indexCount; first += corners) {
      Element& element = elements.emplace_back();
      for (uint32_t i = 0; i < corners; ++i) element.push_back(posed.position(posed.geometry.index(first + i)));
      if (corners == 3 && posed.mirrored()) std::swap(element[1], element[2]);
    }
  });
  return elements;
}

testing::AssertionResult sameElements(const std::vector<Element>& expected, std::vector<Element> actual,
                                      float tolerance) {
  if (expected.empty() || expected.size() != actual.size())
    return testing::AssertionFailure() << actual.size() << " elements in place of " << expected.size();
  vec3f low = expected[0][0], high = low;
  for (const Element& element : expected)
    for (const vec3f& corner : element) low = componentMin(low, corner), high = componentMax(high, corner);
  const auto isNear = [allowed = tolerance * length(high - low)](vec3f a, vec3f b) { return length(a - b) <= allowed; };
  for (const Element& wanted : expected) {
    const auto match = std::ranges::find_if(actual, [&](Element& candidate) {
      for (size_t turn = 0; turn < candidate.size();
           ++turn, std::rotate(candidate.begin(), candidate.begin() + 1, candidate.end()))
        if (std::ranges::equal(wanted, candidate, isNear)) return true;
      return false;
    });
    if (match == actual.end())
      return testing::AssertionFailure() << "element " << &wanted - expected.data() << " has moved";
    actual.erase(match);
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult samePoses(const g3::Model& expected, const g3::Model& actual, float tolerance) {
  if (expected.clips.size() != actual.clips.size()) return testing::AssertionFailure() << "the clips differ in number";
  for (int clip = kNone; clip < static_cast<int>(expected.clips.size()); ++clip)
    for (const float seconds : {0.05f, 0.42f, 0.91f})
      if (auto same =
              sameElements(posedElements(expected, clip, seconds), posedElements(actual, clip, seconds), tolerance);
          !same)
        return same << " in clip " << clip << " at " << seconds << " s";
  return testing::AssertionSuccess();
}

}  // namespace meshkiln::test
