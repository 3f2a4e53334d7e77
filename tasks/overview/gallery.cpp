#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "base/file/checksum.hpp"
#include "base/file/output_file.hpp"
#include "base/json/text.hpp"
#include "base/text/markup.hpp"
#include "tasks/overview/gallery_page.hpp"
#include "tasks/overview/overviews.hpp"

namespace meshkiln {
namespace {

bool isVideoPath(std::string_view path) { return path.ends_with(".mp4") || path.ends_with(".webm"); }

bool isShownByBrowsers(const OutputRecord& output) {
  const auto is = [&](std::string_view extension) { return output.path.ends_with(extension); };
  return output.kind != FileKind::Part && output.kind != FileKind::Data && !is(".npy") && !is(".exr") && !is(".tga") &&
         !is(".rgba");
}

class Gallery {
 public:
  Gallery(const std::filesystem::path& page, OutputGuard& guard)
      : folder_(absolute(page).lexically_normal().parent_path()),
        thumbnails_(folder_ / "meshkiln-thumbnails"),
        guard_(guard) {}

  std::string card(const ModelRecord& model) const {
    const std::vector<Diagnostic> findings = model.findings.value_or(std::vector<Diagnostic>());
    const Json shots = shotsOf(model);
    std::string html = fmt::format(R"(<article data-triangles="{}" data-bytes="{}" data-size="{}" data-findings="{}")",
                                   model.triangles, model.inputBytes, std::ranges::max(model.size), findings.size());
    if (!shots.empty()) {
      std::string text = jsonText(shots, -1);
      text.pop_back();
      html += fmt::format(R"( data-shots="{}")", escapeHtml(text));
    }
    html += fmt::format(">\n{}<h2>{}</h2>\n", media(model, shots), escapeHtml(model.name));
    if (model.frames > 0)
      html += fmt::format("<p>{} triangles · {}<br>{:.3g} m</p>\n", fmt::group_digits(model.triangles),
                          describeBytes(static_cast<double>(model.inputBytes)), fmt::join(model.size, " × "));
    if (model.status == ModelStatus::Failed)
      html += fmt::format("<p class=\"error\">{}</p>\n", escapeHtml(model.error));
    if (model.status == ModelStatus::Unfinished) html += "<p class=\"error\">Frames are missing</p>\n";
    return html + links(model, shots) + listOf(findings) + "</article>\n";
  }

  /// Those that no card has asked for are of pictures that are gone.
  void removeOldThumbnails() const {
    constexpr size_t kChecksumLength = 16;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(thumbnails_, ignored))
      if (entry.path().extension() == ".webp" && entry.path().stem().native().size() == kChecksumLength &&
          guard_.isUnused(entry.path(), OutputContent::Renewed))
        std::filesystem::remove(entry.path(), ignored);
  }

 private:
  std::string urlOf(const std::filesystem::path& path) const {
    return escapeUrlPath(absolute(path).lexically_normal().lexically_relative(folder_).string());
  }

  /// Colour comes first.
  Json shotsOf(const ModelRecord& model) const {
    Json shots = Json::array();
    std::map<PictureLabel, size_t> positions;
    for (const bool inColor : {true, false}) {
      for (const OutputRecord& output : model.outputs) {
        const PictureLabel& label = output.label;
        if (!isShownByBrowsers(output) || inColor != (label.pass.empty() || label.pass == "color")) continue;
        const auto [position, isNew] = positions.try_emplace(label, shots.size());
        if (isNew)
          shots.push_back(
              {{"variant", label.variant}, {"clip", label.clip}, {"view", label.view}, {"pass", label.pass}});
        shots[position->second]["frames"].push_back(urlOf(output.path));
      }
    }
    return shots;
  }

  std::string media(const ModelRecord& model, const Json& shots) const {
    if (shots.empty()) return {};
    const std::string first = shots[0]["frames"][0];
    const auto isVideoShot = [](const Json& shot) { return isVideoPath(shot["frames"][0].get<std::string>()); };
    std::string html;
    if (std::any_of(shots.begin(), shots.end(), isVideoShot))
      html += fmt::format("<video {} controls loop muted preload=\"metadata\"></video>\n",
                          isVideoPath(first) ? "src=\"" + first + '"' : "hidden");
    if (std::all_of(shots.begin(), shots.end(), isVideoShot)) return html;
    const OutputRecord* cover = coverOf(model);
    const std::string source =
        cover != nullptr && urlOf(cover->path) == first ? urlOf(thumbnail(model, *cover)) : first;
    return html + fmt::format(R"(<img alt="{}" loading="lazy" draggable="false" {} width="256" tabindex="0"{}>)",
                              escapeHtml(model.name), isVideoPath(first) ? "hidden" : "src=\"" + source + '"',
                              cover != nullptr && model.frames > 1 ? " data-frames" : "");
  }

  /// Its name tells what it shows, so one that is there already is right.
  std::filesystem::path thumbnail(const ModelRecord& model, const OutputRecord& cover) const {
    const OutputPermit output = guard_.permit(
        thumbnails_ / (checksumOf(asBytes(model.name + cover.checksum)) + ".webp"), OutputContent::Renewed);
    if (!exists(output.path())) writeOutput(output, encodeWebp(thumbnailOf(cover), 90));
    return output.path();
  }

  std::string links(const ModelRecord& model, const Json& shots) const {
    std::string html = fmt::format(R"(<a href="{}">model</a>)", urlOf(model.input));
    if (!shots.empty())
      html = fmt::format(R"(<button>Enlarge</button>{} · <a class="picture" href="{}">picture</a>)", html,
                         shots[0]["frames"][0].get<std::string>());
    for (const OutputRecord& output : model.outputs)
      if (output.kind == FileKind::Data)
        html += fmt::format(R"( · <a href="{}">{}</a>)", urlOf(output.path),
                            escapeHtml(std::filesystem::path(output.path).filename().string()));
    return "<p>" + html + "</p>\n";
  }

  static std::string listOf(const std::vector<Diagnostic>& findings) {
    if (findings.empty()) return {};
    std::string html = fmt::format("<details><summary class=\"{}\">{} finding{}</summary><ul>\n",
                                   nameOf(findings[0].severity), findings.size(), findings.size() == 1 ? "" : "s");
    for (const Diagnostic& finding : findings)
      html += fmt::format("<li><b class=\"{}\">{}</b> <code>{}</code> {}</li>\n", nameOf(finding.severity),
                          escapeHtml(finding.code), escapeHtml(finding.pointer), escapeHtml(finding.message));
    return html + "</ul></details>\n";
  }

  std::filesystem::path folder_, thumbnails_;
  OutputGuard& guard_;
};

}  // namespace

bool isGalleryPage(std::string_view page) {
  return page.find("<title>Models</title>") != std::string_view::npos &&
         page.find("img[data-frames] { cursor: grab;") != std::string_view::npos;
}

void writeGallery(const OutputPermit& page, const RecordList& models, OutputGuard& guard) {
  constexpr size_t kCardsAtOnce = 256;
  const Gallery gallery(page.path(), guard);
  OutputFile file(page);
  file.write(fmt::format("{}<header><h1>{} model{}</h1>\n{}", kGalleryStart, models.size, models.size == 1 ? "" : "s",
                         kGalleryControls));
  for (size_t first = 0; first < models.size; first += kCardsAtOnce) {
    std::vector<std::string> cards(std::min(kCardsAtOnce, models.size - first));
    tbb::parallel_for(size_t{0}, cards.size(), [&](size_t i) { cards[i] = gallery.card(models.at(first + i)); });
    file.write(fmt::format("{}", fmt::join(cards, "")));
  }
  file.write(kGalleryEnd);
  file.commit();
  gallery.removeOldThumbnails();
}

}  // namespace meshkiln
