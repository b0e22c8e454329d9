// Reads a report as its reader sees it, for browser_test.go.
(() => {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const points = (path) => [...path.getAttribute("d").matchAll(/([-\d.e]+),([-\d.e]+)/g)].map((m) => ({ x: +m[1], y: +m[2] }));
  const stroked = (svg, colour) => all(svg, "path").filter((path) => path.style.stroke === colour).map(points);

  // Measures the first series against the grid and the labels beside it.
  function measure(svg) {
    const grid = stroked(svg, "rgb(228, 228, 228)").filter(([a, b]) => a.y === b.y).map(([a]) => a);
    if (grid.length < 2) return {};
    const labels = all(svg, "text")
      .filter((t) => /^−?[\d,.]+$/.test(t.textContent) && t.x.baseVal[0].value + t.textLength.baseVal.value < grid[0].x - 2)
      .filter((t) => -t.y.baseVal[0].value > grid[0].y - 6)
      .map((t) => +t.textContent.replace("−", "-").replaceAll(",", ""));
    const span = labels.at(-1) - labels[0];
    const value = (p) => labels[0] + (span * (p.y - grid[0].y)) / (grid.at(-1).y - grid[0].y);
    const paths = stroked(svg, "rgb(0, 114, 178)");
    const bars = paths.filter((p) => p.length === 2 && p[0].x === p[1].x);
    return { span, line: paths[0]?.map(value), bars: bars.map((p) => p.map(value)) };
  }

  function box(element) {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return { left, right, top: top + scrollY, bottom: bottom + scrollY };
  }

  const shown = (element) => !element.closest("details.run:not([open])");
  return {
    title: document.querySelector("h1").textContent,
    text: document.body.innerText,
    scripts: document.scripts.length,
    overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
    tiles: Object.fromEntries(all(document, ".tiles li").filter(shown).map((li) => [li.dataset.metric, +li.querySelector("data").value])),
    tables: Object.fromEntries(all(document, ".table").filter(shown).map((table) => [
      (table.querySelector("h3") ?? table.closest("section").querySelector("h2")).textContent,
      all(table, "tbody tr").map((row) => all(row, "td").map((cell) => cell.querySelector("data")?.value ?? cell.textContent)),
    ])),
    plots: all(document, "figure:has(svg)").filter(shown).map((figure) => {
      const svg = all(figure, "svg").find((drawing) => drawing.checkVisibility());
      const scale = svg.getScreenCTM().a;
      return {
        title: figure.querySelector("h3").textContent,
        texts: all(svg, "text").map((text) => text.textContent),
        labels: all(svg, "text").map((text) => {
          const size = parseFloat(text.style.fontSize);
          return { ...box(text), size: size * scale, ems: text.getBBox().width / size };
        }),
        dots: all(svg, "path[d*=A]").filter((path) => path.style.fill === "rgb(0, 114, 178)").map(box),
        frame: box(svg),
        ...measure(figure.querySelector("svg")),
      };
    }),
  };
})()
