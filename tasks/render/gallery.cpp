#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cctype>

#include "base/file/output_file.hpp"
#include "base/text/printable.hpp"
#include "tasks/render/overviews.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view kPageStart = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Models</title>
<style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; }
body { margin: 2rem; }
header { display: flex; flex-wrap: wrap; gap: 1rem; align-items: baseline; }
input { font: inherit; padding: .3rem .6rem; margin-left: auto; }
main { display: grid; gap: 1.2rem; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)); align-items: start; }
article { border: 1px solid #8884; border-radius: 10px; overflow: hidden; overflow-wrap: anywhere; }
article > :not(img, video) { margin: .5rem .8rem; }
img, video { display: block; width: 100%; background: #8882; }
img[data-frames] { cursor: grab; touch-action: pan-y; }
h2 { font-size: 1rem; }
p, details { font-size: .87rem; }
ul { padding-left: 1.1rem; }
.error { color: #d33; }
.warning { color: #b70; }
</style>
)";

constexpr std::string_view kPageEnd = R"(</main>
<script>
for (const image of document.querySelectorAll("img[data-frames]")) {
  const frames = image.dataset.frames.split(" ");
  let shown = 0, grab = null, preloaded = null;
  const show = frame => {
    preloaded ??= frames.map(src => Object.assign(new Image(), {src}));
    shown = (frame % frames.length + frames.length) % frames.length;
    image.src = frames[shown];
  };
  image.onpointerdown = event => {
    grab = {x: event.clientX, frame: shown};
    image.setPointerCapture(event.pointerId);
    show(shown);
  };
  image.onpointermove = event => {
    if (grab) show(grab.frame - Math.round((event.clientX - grab.x) / image.clientWidth * frames.length));
  };
  image.onpointerup = image.onpointercancel = () => { grab = null; };
  image.onkeydown = event => {
    const step = {ArrowLeft: 1, ArrowRight: -1}[event.key];
    if (step) show(shown + step);
  };
}
document.querySelector("input").oninput = event => {
  for (const card of document.querySelectorAll("article"))
    card.hidden = !card.textContent.toLowerCase().includes(event.target.value.toLowerCase());
};
</script>
</html>
)";

std::string escapeHtml(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text))
    escaped += std::string_view("&<>\"'").find(letter) == std::string_view::npos ? std::string(1, letter)
                                                                                 : fmt::format("&#{};", int{letter});
  return escaped;
}

std::string describeBytes(size_t bytes) {
  const auto size = static_cast<double>(bytes);
  return bytes < 1 << 20 ? fmt::format("{:.1f} KiB", size / 1024) : fmt::format("{:.1f} MiB", size / 1024 / 1024);
}

class Gallery {
 public:
  explicit Gallery(const Manifest& manifest)
      : manifest_(manifest), folder_(absolute(manifest.gallery).lexically_normal().parent_path()) {}

  std::string card(size_t index) const {
    const ModelRecord& model = manifest_.models[index];
    std::string html = fmt::format("<article>\n{}<h2>{}</h2>\n", picture(index), escapeHtml(model.name));
    if (model.frames > 0)
      html += fmt::format("<p>{} triangles · {}</p>\n", fmt::group_digits(model.triangles),
                          describeBytes(model.inputBytes));
    if (model.status == ModelStatus::Failed)
      html += fmt::format("<p class=\"error\">{}</p>\n", escapeHtml(model.error));
    if (model.status == ModelStatus::Unfinished) html += "<p class=\"error\">Frames are missing</p>\n";
    return html + findings(model.findings) + "</article>\n";
  }

 private:
  /// Every byte that could mean something in a URL or in HTML is escaped.
  std::string urlOf(const std::filesystem::path& path) const {
    std::string url;
    for (const unsigned char byte : absolute(path).lexically_normal().lexically_relative(folder_).string())
      url += std::isalnum(byte) != 0 || std::string_view("/._-").find(char(byte)) != std::string_view::npos
                 ? std::string(1, char(byte))
                 : fmt::format("%{:02X}", byte);
    return url;
  }

  std::string picture(size_t index) const {
    const ModelRecord& model = manifest_.models[index];
    if (!model.wholeFiles.empty() && (manifest_.format == FrameFormat::Mp4 || manifest_.format == FrameFormat::Webm))
      return fmt::format("<video src=\"{}\" controls loop muted preload=\"metadata\"></video>\n",
                         urlOf(model.wholeFiles[0].path));
    const std::string image = fmt::format(R"(<img alt="{}" loading="lazy" draggable="false")", escapeHtml(model.name));
    if (!model.wholeFiles.empty()) return fmt::format("{} src=\"{}\">\n", image, urlOf(model.wholeFiles[0].path));
    if (model.frameFiles.empty() || manifest_.format != FrameFormat::Png) return {};

    const std::filesystem::path thumbnail = folder_ / fmt::format("meshkiln-thumbnails/{}.webp", index);
    writeOutput(OutputGuard().permit(thumbnail), encodeWebp(thumbnailOf(model), 90));
    std::vector<std::string> frames;
    for (const auto& [frame, output] : model.frameFiles) frames.push_back(urlOf(output.path));
    return fmt::format("{} src=\"{}\" width=\"256\" tabindex=\"0\" data-frames=\"{}\">\n", image, urlOf(thumbnail),
                       fmt::join(frames, " "));
  }

  static std::string findings(const std::vector<Diagnostic>& list) {
    if (list.empty()) return {};
    std::string html = fmt::format("<details><summary class=\"{}\">{} finding{}</summary><ul>\n",
                                   nameOf(list[0].severity), list.size(), list.size() == 1 ? "" : "s");
    for (const Diagnostic& finding : list)
      html += fmt::format("<li><b class=\"{}\">{}</b> <code>{}</code> {}</li>\n", nameOf(finding.severity),
                          escapeHtml(finding.code), escapeHtml(finding.pointer), escapeHtml(finding.message));
    return html + "</ul></details>\n";
  }

  const Manifest& manifest_;
  std::filesystem::path folder_;
};

}  // namespace

void writeGallery(const Manifest& manifest) {
  const Gallery gallery(manifest);
  std::vector<std::string> cards(manifest.models.size());
  tbb::parallel_for(size_t{0}, cards.size(), [&](size_t i) { cards[i] = gallery.card(i); });
  const bool spins =
      std::ranges::any_of(manifest.models, [](const ModelRecord& model) { return model.frameFiles.size() > 1; });
  writeOutput(OutputGuard().permit(manifest.gallery),
              fmt::format("{}<header><h1>{} model{}</h1>{}<input type=\"search\" "
                          "placeholder=\"Filter\" aria-label=\"Filter\"></header>\n<main>\n{}{}",
                          kPageStart, cards.size(), cards.size() == 1 ? "" : "s",
                          spins ? "Drag a picture to turn it." : "", fmt::join(cards, ""), kPageEnd));
}

}  // namespace meshkiln
