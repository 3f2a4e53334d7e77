// The fixed parts of a gallery's page. Its script reads all that it needs from the cards between them.
#pragma once

#include <string_view>

namespace meshkiln {

inline constexpr std::string_view kGalleryStart = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="meshkiln">
<title>Models</title>
<style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; }
body { margin: 2rem; --backdrop: repeating-conic-gradient(#9993 0 25%, #9996 0 50%) 0 0 / 24px 24px; }
header { display: flex; flex-wrap: wrap; gap: 1rem; align-items: baseline; }
header h1 { margin-right: auto; }
input, select, button { font: inherit; padding: .3rem .6rem; }
main { display: grid; gap: 1.2rem; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)); align-items: start; }
article { border: 1px solid #8884; border-radius: 10px; overflow: hidden; overflow-wrap: anywhere; }
article > :not(img, video) { margin: .5rem .8rem; }
img, video { display: block; width: 100%; background: var(--backdrop); }
article.large { position: fixed; inset: 0; z-index: 1; overflow: auto; border-radius: 0; background: Canvas; }
article.large :is(img, video) { width: auto; max-width: 100%; height: 75vh; margin: auto; object-fit: contain; }
img[data-frames] { cursor: grab; touch-action: pan-y; }
[hidden] { display: none; }
h2 { font-size: 1rem; }
p, details { font-size: .87rem; }
button { float: right; padding: 0 .4rem; }
ul { padding-left: 1.1rem; }
.error { color: #d33; }
.warning { color: #b70; }
</style>
)";

inline constexpr std::string_view kGalleryControls = R"(<input type="search" placeholder="Filter" aria-label="Filter">
<label>Sort <select id="sort"><option value="order">name<option>triangles<option>bytes<option>size<option>findings</select></label>
<label>Backdrop <select id="backdrop"><option value="">checks<option>white<option>gray<option>black</select></label>
</header>
<main>
)";

inline constexpr std::string_view kGalleryEnd = R"(</main>
<script>
const cards = [...document.querySelectorAll("article")];
const axes = ["variant", "clip", "view", "pass"];
const chosen = {};

// A card's shots are lists of frames. It shows the one that best fits the choices, and dragging goes through its
// frames, or through the views of stills.
function choose(card) {
  const fit = (shot, among) => among.filter(axis => shot[axis] === (chosen[axis] ?? card.shots[0][axis])).length;
  const best = card.shots.reduce((a, b) => fit(b, axes) > fit(a, axes) ? b : a);
  const views = card.shots.filter(shot => axes.every(axis => axis === "view" || shot[axis] === best[axis]));
  card.frames = best.frames.length > 1 ? best.frames : views.map(shot => shot.frames[0]);
  card.shown = best.frames.length > 1 ? 0 : views.indexOf(best);
  card.preloaded = null;
}

function show(card, frame) {
  card.shown = (frame % card.frames.length + card.frames.length) % card.frames.length;
  const source = card.frames[card.shown], isVideo = /\.(mp4|webm)$/i.test(source);
  for (const media of card.querySelectorAll("img, video")) {
    media.hidden = isVideo !== (media.tagName === "VIDEO");
    if (!media.hidden && media.getAttribute("src") !== source) media.src = source;
  }
  card.querySelector("a.picture").href = source;
}

function makeTurnable(card, image) {
  let grab = null;
  image.onpointerdown = event => {
    card.preloaded ??= card.frames.map(src => Object.assign(new Image(), {src}));
    grab = {x: event.clientX, frame: card.shown};
    image.setPointerCapture(event.pointerId);
    show(card, card.shown);
  };
  image.onpointermove = event => {
    if (grab) show(card, grab.frame - Math.round((event.clientX - grab.x) / image.clientWidth * card.frames.length));
  };
  image.onpointerup = image.onpointercancel = () => { grab = null; };
  image.onkeydown = event => {
    const step = {ArrowLeft: 1, ArrowRight: -1}[event.key];
    if (step) show(card, card.shown + step);
  };
}

function enlarge(card, large) {
  card.classList.toggle("large", large);
  card.querySelector("button").textContent = large ? "Close" : "Enlarge";
  if (large) show(card, card.shown);
}

const drawn = cards.filter(card => card.dataset.shots);
for (const card of drawn) {
  card.shots = JSON.parse(card.dataset.shots);
  choose(card);
  card.querySelector("button").onclick = () => enlarge(card, !card.classList.contains("large"));
  const image = card.querySelector("img");
  if (image) makeTurnable(card, image);
  if (image) image.ondblclick = card.querySelector("button").onclick;
}
document.onkeydown = event => {
  if (event.key === "Escape") document.querySelectorAll(".large").forEach(card => enlarge(card, false));
};

for (const axis of axes) {
  const names = new Set(drawn.flatMap(card => card.shots.map(shot => shot[axis])).filter(name => name));
  if (names.size < 2) continue;
  const label = document.createElement("label"), select = Object.assign(document.createElement("select"), {id: axis});
  for (const name of names) select.add(new Option(name, name));
  select.onchange = () => {
    chosen[axis] = select.value;
    for (const card of drawn) {
      choose(card);
      show(card, card.shown);
    }
  };
  label.append(axis[0].toUpperCase() + axis.slice(1) + " ", select);
  document.querySelector("header").append(label);
}

document.querySelector("input").oninput = event => {
  for (const card of cards) card.hidden = !card.textContent.toLowerCase().includes(event.target.value.toLowerCase());
};
document.querySelector("#sort").onchange = ({target: {value}}) => {
  const sorted = value === "order" ? cards : [...cards].sort((a, b) => b.dataset[value] - a.dataset[value]);
  for (const card of sorted) card.parentNode.append(card);
};
document.querySelector("#backdrop").onchange = ({target: {value}}) => document.body.style.setProperty("--backdrop", value);
</script>
</html>
)";

}  // namespace meshkiln
