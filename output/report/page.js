"use strict";

function save(figure) {
  const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
  const axis = figure.closest(".narrow")?.parentNode.querySelector("h2");
  const name = [figure.closest("[id]").id, figure.querySelector("h3").textContent, axis?.textContent].join(" ").trim();
  const link = document.createElement("a");
  link.download = name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-") + ".svg";
  link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  link.click();
}

function openRun(hash) {
  const run = document.getElementById(hash.slice(1));
  if (run?.matches("details")) {
    run.open = true;
    run.scrollIntoView();
  }
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("figure button");
  const link = event.target.closest("td a");
  if (button) {
    save(button.closest("figure"));
  } else if (link) {
    openRun(link.hash); // The address may have this hash already.
  }
});
addEventListener("hashchange", () => openRun(location.hash));
openRun(location.hash);

const tip = document.getElementById("tip");
const spot = document.getElementById("spot");
const spell = (x) => x.toLocaleString("en", Math.abs(x) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });

// readingsOf returns a plot's tracks: lists of places in the document, each with its words.
function readingsOf(plot) {
  const data = JSON.parse(plot.dataset.readings);
  const svg = [...plot.children].find((drawing) => getComputedStyle(drawing).display !== "none");
  const area = svg.querySelector(".data");
  const box = area.getBoundingClientRect();
  const [left, right, top, bottom] = area.dataset.edges.split(" ").map(Number);
  const inView = (share) => share > -0.001 && share < 1.001;
  const tracks = data.tracks.map((track) => track.readings.flatMap(([x, y, more = y, reachX = 0, reachY = 0]) => {
    const [across, down] = [(x - left) / (right - left), (y - top) / (bottom - top)];
    const words = () => typeof more === "string" ? more : `${track.name}\n${data.x}: ${spell(x)}\n${data.y}: ${spell(more)}`.trim();
    const reach = { x: Math.abs((reachX / (right - left)) * box.width), y: Math.abs((reachY / (bottom - top)) * box.height) };
    return inView(across) && inView(down) ? [{ x: scrollX + box.left + across * box.width, y: scrollY + box.top + down * box.height, reach, words }] : [];
  }));
  return tracks.filter((track) => track.length > 0);
}

// distance is from a reading, or the edge of its box, to a place.
const distance = (r, to) => Math.hypot(...["x", "y"].map((way) => Math.max(Math.abs(r[way] - to[way]) - r.reach[way], 0)));
const nearest = (readings, to) => readings.reduce((best, r) => (!best || distance(r, to) < distance(best, to) ? r : best), undefined);

// show shows the words of readings that lie at one place, or with none, hides them.
function show(...readings) {
  const [first] = readings;
  tip.hidden = spot.hidden = !first;
  if (!first) return;
  const texts = [...new Set(readings.map((r) => r.words()))];
  tip.textContent = texts.slice(0, 4).join("\n\n") + (texts.length > 4 ? `\n\nand ${texts.length - 4} more` : "");
  const left = Math.max(4, Math.min(first.x - tip.offsetWidth / 2, document.documentElement.clientWidth - tip.offsetWidth - 4));
  const above = first.y - tip.offsetHeight - 12;
  Object.assign(tip.style, { left: left + "px", top: (above < scrollY ? first.y + 12 : above) + "px" });
  Object.assign(spot.style, { left: first.x + "px", top: first.y + "px" });
}

for (const plot of document.querySelectorAll("[data-readings]")) {
  let [track, index] = [0, 0];
  const point = (event) => {
    const [all, at] = [readingsOf(plot).flat(), { x: event.pageX, y: event.pageY }];
    const best = nearest(all, at);
    show(...all.filter((r) => distance(best, at) < 60 && distance(r, best) < 0.5));
  };
  // step moves along a track, or to the nearest place on another.
  const step = (along, over) => {
    const tracks = readingsOf(plot);
    if (tracks.length === 0) return;
    if (tracks.length === 1) [along, over] = [along + over, 0];
    const from = tracks[track][index];
    track = (track + over + tracks.length) % tracks.length;
    index = over ? tracks[track].indexOf(nearest(tracks[track], from)) : (index + along + tracks[track].length) % tracks[track].length;
    show(tracks[track][index]);
  };
  plot.addEventListener("pointermove", point);
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && show());
  plot.addEventListener("focus", () => (plot.matches(":focus-visible") || tip.hidden) && step(0, 0));
  plot.addEventListener("blur", () => show());
  plot.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (move && !event.altKey) {
      event.preventDefault();
      step(...move);
    } else if (event.key === "Escape") {
      show();
    }
  });
}
addEventListener("resize", () => show());
