#include "tasks/render/camera_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <set>

#include "base/json/settings_file.hpp"
#include "base/json/text.hpp"

namespace meshkiln {
namespace {

constexpr int kCameraFileVersion = 1;

Json jsonOfPoint(const Point& point) { return {point.x, point.y, point.z}; }

Json jsonOfIds(const PictureSet& set) {
  Json tables = {{"object_ids", Json::object()}, {"material_ids", Json::object()}};
  if (set.model() == nullptr) return tables;
  for (const auto& [id, name] : objectNamesOf(set.model()->model())) tables["object_ids"][std::to_string(id)] = name;
  for (const auto& [id, name] : materialNamesOf(set.model()->model()))
    tables["material_ids"][std::to_string(id)] = name;
  return tables;
}

Json jsonOfLens(const WorldCamera& camera, int width) {
  Json lens = {{"fl_x", camera.focalLength},
               {"fl_y", camera.focalLength},
               {"camera_angle_x", camera.orthographic ? 0 : 2 * std::atan(width / 2.0 / camera.focalLength)}};
  if (camera.orthographic) lens["ortho_width"] = width / camera.focalLength;
  return lens;
}

Json jsonOfPicture(const OutputPlan& plan, int picture, WorldUp up, const std::filesystem::path& folder) {
  const PictureSet& set = plan.set();
  const PictureKey key = set.keyOf(picture);
  const WorldCamera camera = worldCameraOf(set, key, up);
  const g3::Lens lens = set.cameraOf(key).lens;
  Json json = jsonOfLens(camera, set.frame().width);
  json.update({{"transform_matrix", camera.worldFromCamera},
               {"near", lens.zNear},
               {"view", set.viewNames()[key.view]},
               {"frame", key.frame},
               {"time", set.timeline(key.clip).moments[key.frame].seconds}});
  if (lens.zFar > 0) json["far"] = lens.zFar;
  if (const float turn = set.framing().orbits[key.view].lightTurn; turn != 0) json["light_turn"] = turn;
  const PictureLabel label = plan.labelOf(key);
  if (!label.variant.empty()) json["variant"] = label.variant;
  if (!label.clip.empty()) json["clip"] = label.clip;

  for (int pass = 0; pass < std::ssize(plan.naming().passes); ++pass) {
    const std::string path =
        std::filesystem::absolute(plan.fileOf(picture, pass).path).lexically_normal().lexically_relative(folder);
    const Pass kind = plan.naming().passes[pass].pass;
    std::string name(nameOf(kind));
    std::ranges::replace(name, '-', '_');
    if (kind == Pass::Color || pass == 0) json["file_path"] = path;
    if (kind != Pass::Color) json[kind == Pass::Mask ? "mask_path" : name + "_file_path"] = path;  // As Nerfstudio's.
  }
  return json;
}

class CameraReader {
 public:
  CameraReader(PictureSettings& settings, const DiagnosticSink& warn)
      : settings_(settings),
        frame_(settings.view.appearance.look.frame),
        warn_(warn),
        file_(SettingsFile::load(settings.cameraFile, kCameraFileVersion)),
        root_(file_.root()),
        up_(!root_["world_up"]                ? settings.worldUp
            : root_["world_up"].text() == "z" ? WorldUp::Z
                                              : WorldUp::Y) {}

  void read() {
    if (!settings_.sizeGiven && root_["w"] && root_["h"]) {
      frame_.width = static_cast<int>(number(root_["w"], 1, render::kMaxFrameSide));
      frame_.height = static_cast<int>(number(root_["h"], 1, render::kMaxFrameSide));
    }
    // Other programs mean something else by these two.
    if (root_["generator"].text() == "meshkiln" && !settings_.view.normalize)
      settings_.view.placement = {point(root_["offset"].at(0), root_["offset"].at(1), root_["offset"].at(2)),
                                  number(root_["scale"], 1e-30, 1e30)};
    readViews();
    warnOfWhatIsIgnored();
  }

 private:
  double number(const Item& item, double low = -1e15, double high = 1e15) const {
    if (!item.json().is_number() || item.number() < low || item.number() > high)
      file_.fail(item, fmt::format("there must be a number from {:g} to {:g} here", low, high));
    return item.number();
  }

  /// In glTF's axes.
  Point point(const Item& x, const Item& y, const Item& z) const {
    return up_ == WorldUp::Y ? Point{number(x), number(y), number(z)} : Point{number(x), number(z), 0 - number(y)};
  }

  /// The frames of a clip, and each variant, repeat their view's camera.
  void readViews() {
    std::vector<Viewpoint> views;
    std::set<std::string> seen, names;
    for (const Item& entry : file_.array(root_["frames"])) {
      const std::string name(entry["view"].text());
      if (!name.empty() && !seen.insert(name + entry["transform_matrix"].json().dump()).second) continue;
      views.push_back({.name = name, .camera = camera(entry)});
      names.insert(name);
    }
    if (views.empty()) file_.fail(root_["frames"], "the file has no cameras");
    for (Viewpoint& view : views)
      if (names.size() < views.size()) view.name.clear();
    ViewsSettings& chosen = settings_.view.camera.views;
    chosen.kind = ViewsSettings::Kind::Listed;
    chosen.count = static_cast<int>(views.size());
    chosen.listed = std::move(views);
  }

  GivenCamera camera(const Item& entry) const {
    const Item matrix = entry["transform_matrix"];
    const auto column = [&](int i) { return point(matrix.at(0).at(i), matrix.at(1).at(i), matrix.at(2).at(i)); };
    g3::vec3f axes[3];
    for (int i = 0; i < 3; ++i) {
      axes[i] = column(i).rounded();
      if (std::fabs(g3::length(axes[i]) - 1) > 1e-5f) axes[i] = g3::normalize(axes[i]);
    }
    if (!(g3::dot(g3::cross(axes[0], axes[1]), axes[2]) > 0.999f))
      file_.fail(matrix, "the matrix must turn and move the camera, and neither mirror nor shear it");
    return {g3::mat4f::fromColumns(axes[0], axes[1], axes[2], {0, 0, 0}), column(3), lens(entry),
            entry["light_turn"] ? static_cast<float>(number(entry["light_turn"])) : 0};
  }

  g3::Lens lens(const Item& entry) const {
    const Item& own = entry["camera_angle_x"] || entry["fl_x"] || entry["ortho_width"] ? entry : root_;
    const double heightPerWidth = static_cast<double>(frame_.height) / frame_.width;
    g3::Lens lens{.orthographic = static_cast<bool>(own["ortho_width"]), .zNear = 0};
    if (lens.orthographic) {
      lens.halfHeight = static_cast<float>(number(own["ortho_width"], 1e-15) / 2 * heightPerWidth);
    } else {
      const double slope = own["camera_angle_x"] || !own["fl_x"]
                               ? std::tan(number(own["camera_angle_x"], 1e-4, 3.13) / 2)
                               : number(entry["w"] ? entry["w"] : root_["w"], 1) / 2 / number(own["fl_x"], 1e-3);
      lens.fovY = static_cast<float>(2 * std::atan(slope * heightPerWidth));
    }
    if (entry["near"] && (entry["far"] || !lens.orthographic)) {
      lens.zNear = static_cast<float>(number(entry["near"], 1e-30));
      lens.zFar = entry["far"] ? static_cast<float>(number(entry["far"], 1.001 * lens.zNear)) : 0;
    }
    return lens;
  }

  void warnOfWhatIsIgnored() const {
    const auto differs = [&](const char* key, double expected, double allowed) {
      return root_[key] && std::fabs(root_[key].number() - expected) > allowed;
    };
    const double focalLength = root_["fl_x"].number();
    if (warn_ && (differs("cx", root_["w"].number() / 2, 0.5) || differs("cy", root_["h"].number() / 2, 0.5) ||
                  differs("fl_y", focalLength, focalLength * 1e-3) || differs("k1", 0, 0) || differs("p1", 0, 0)))
      warn_({.severity = Severity::Warning,
             .file = file_.name(),
             .message = "the cameras are drawn centred, with square pixels and no distortion, unlike the file's"});
  }

  PictureSettings& settings_;
  render::Settings& frame_;
  const DiagnosticSink& warn_;
  SettingsFile file_;
  Item root_;
  WorldUp up_;
};

}  // namespace

WorldCamera worldCameraOf(const PictureSet& set, const PictureKey& key, WorldUp up) {
  const auto [world, lens] = set.cameraOf(key);
  const double halfHeight = lens.orthographic ? lens.halfHeight : std::tan(lens.fovY / 2.0);
  WorldCamera camera{{}, set.frame().height / 2.0 / halfHeight, lens.orthographic};
  for (int i = 0; i < 4; ++i) {
    const Point column = inAxes(up, Point::of(world.column(i)) + (i == 3 ? set.origin() : Point()));
    camera.worldFromCamera[0][i] = column.x;
    camera.worldFromCamera[1][i] = column.y;
    camera.worldFromCamera[2][i] = column.z;
  }
  camera.worldFromCamera[3][3] = 1;
  return camera;
}

std::string camerasAsJson(const OutputPlan& plan, const PlannedFile& file, WorldUp up,
                          std::optional<double> depthUnit) {
  const PictureSet& set = plan.set();
  const int width = set.frame().width, height = set.frame().height;
  const WorldCamera first = worldCameraOf(set, set.keyOf(file.pictures.front()), up);
  Point low = inAxes(up, Point::of(set.framing().bounds.low) + set.origin());
  Point high = inAxes(up, Point::of(set.framing().bounds.high) + set.origin());
  if (low.y > high.y) std::swap(low.y, high.y);

  Json json = jsonOfLens(first, width);
  json.update({{"generator", "meshkiln"},
               {"version", kCameraFileVersion},
               {"world_up", up == WorldUp::Y ? "y" : "z"},
               {"camera_model", first.orthographic ? "ORTHOPHOTO" : "PINHOLE"},
               {"w", width},
               {"h", height},
               {"cx", width / 2.0},
               {"cy", height / 2.0},
               {"aabb", Json::array({jsonOfPoint(low), jsonOfPoint(high)})},
               {"scale", set.placement().scale},
               {"offset", jsonOfPoint(inAxes(up, set.placement().offset))}});
  if (depthUnit) json["depth_unit_scale_factor"] = *depthUnit;
  const auto isId = [](Pass pass) { return pass == Pass::ObjectId || pass == Pass::MaterialId; };
  if (std::ranges::any_of(plan.naming().passes, isId, &PassOutput::pass)) json.update(jsonOfIds(set));
  const std::filesystem::path folder = std::filesystem::absolute(file.path).lexically_normal().parent_path();
  for (const int picture : file.pictures) json["frames"].push_back(jsonOfPicture(plan, picture, up, folder));
  return jsonText(json, 1);
}

std::map<uint32_t, std::string> objectNamesOf(const g3::Model& model) {
  std::map<uint32_t, std::string> names;
  for (uint32_t node = 0; node < model.nodes.size(); ++node)
    if (model.nodes[node].mesh != g3::kAbsent) names[node + 1] = model.nameOf(model.nodes[node]);
  return names;
}

std::map<uint32_t, std::string> materialNamesOf(const g3::Model& model) {
  std::map<uint32_t, std::string> names;
  for (const g3::MaterialRecord& material : model.materials) names.emplace(names.size() + 1, model.nameOf(material));
  if (std::ranges::count(model.primitives, g3::kAbsent, &g3::PrimitiveRecord::material) > 0)
    names.emplace(names.size() + 1, "default");
  return names;
}

std::string idsAsJson(const PictureSet& set) { return jsonText(jsonOfIds(set), 1); }

void readCameraFile(PictureSettings& settings, const DiagnosticSink& warn) { CameraReader(settings, warn).read(); }

}  // namespace meshkiln
