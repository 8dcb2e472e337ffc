// Charts that follow the page's theme, and are saved as pictures in the light one.
globalThis.Charts = (() => {
  const { make, div, rounded } = Widgets;
  const [WIDTH, LEFT, SIDE, TOP] = [340, 52, 272, 34];
  const SHARPNESS = 4; // pixels of a saved picture, for each of the chart's own
  const STYLES = [{ colour: "tp", dashes: "none" }, { colour: "keyword", dashes: "7 4" }]; // for each model
  const TICKS = [0, 0.25, 0.5, 0.75, 1];

  // Styles are written on each shape, since a saved picture has no style sheet.
  const words = (x, y, text, anchor = "middle", more = {}) =>
    make("text", { x, y, "text-anchor": anchor, style: "fill: var(--ink); font-size: 13px", ...more }, text);
  const stroke = (points, colour, width = 1, dashes = "none") =>
    make("path", { d: `M${points.join("L")}`, style: `fill: none; stroke: var(--${colour}); stroke-width: ${width}; stroke-dasharray: ${dashes}; stroke-linejoin: round` });
  const dot = ([cx, cy], model) =>
    make("circle", { cx, cy, r: 5, style: `fill: var(--${model ? "card" : STYLES[0].colour}); stroke: var(--${STYLES[model].colour}); stroke-width: 2.5` });
  const short = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

  const key = (names, top) =>
    names.flatMap((name, i) => {
      const y = top + 20 * i;
      return [stroke([[8, y - 4], [44, y - 4]], STYLES[i].colour, 2.5, STYLES[i].dashes), dot([26, y - 4], i), words(52, y, name, "start")];
    });

  async function save(svg, height, name) {
    const copy = svg.cloneNode(true);
    const colours = Object.entries(LIGHT_THEME).map(([colour, code]) => `--${colour}: ${code}`);
    copy.setAttribute("style", [...colours, "background: var(--card)", "font-family: sans-serif"].join("; "));
    const canvas = make("canvas", { width: WIDTH * SHARPNESS, height: height * SHARPNESS });
    for (const size of ["width", "height"]) copy.setAttribute(size, canvas[size]);
    const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}` });
    await image.decode();
    canvas.getContext("2d").drawImage(image, 0, 0);
    make("a", { href: canvas.toDataURL("image/png"), download: `${name.toLowerCase().replace(/\W+/g, "-")}.png` }).click();
  }

  function chart(name, description, height, shapes) {
    const heading = words(WIDTH / 2, 20, name, "middle", { "font-weight": 600 });
    const svg = make("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": `${name}. ${description}` }, heading, ...shapes.flat(Infinity));
    const button = make("button", { type: "button", "aria-label": `Download the chart: ${name}` }, "Download the chart");
    button.addEventListener("click", () => save(svg, height, name));
    return div("chart", svg, div("buttons", button));
  }

  const place = ([x, y]) => [LEFT + SIDE * x, TOP + SIDE * (1 - y)].map((pixels) => Math.round(2 * pixels) / 2);

  // A model's two curves, without the points that are too close to the one before to be seen.
  const traces = new WeakMap();
  function traceOf(sweep) {
    if (traces.has(sweep)) return traces.get(sweep);
    const { tp, fp, positives, negatives, reachable } = sweep;
    const found = { precision: [], roc: [] };
    const add = (curve, point) => {
      const [[x, y], last] = [place(point), curve.at(-1)];
      if (x !== last?.[0] || y !== last[1]) curve.push([x, y]);
    };
    for (let row = 0; row < tp.length; row++) {
      add(found.roc, [fp[row] / negatives, tp[row] / positives]);
      // Steps, whose area is the average precision: a straight line between two points would flatter.
      if (row < reachable && tp[row] > tp[row - 1]) {
        for (const end of [row - 1, row]) add(found.precision, [tp[end] / positives, tp[row] / (tp[row] + fp[row])]);
      }
    }
    traces.set(sweep, found);
    return found;
  }

  function square(name, [across, up], guessing, models) {
    const grid = TICKS.map((tick) => [
      stroke([[tick, 0], [tick, 1]].map(place), "line"),
      stroke([[0, tick], [1, tick]].map(place), "line"),
      words(place([tick, 0])[0] - 6 * tick, TOP + SIDE + 18, `${100 * tick}%`),
      words(LEFT - 5, place([0, tick])[1] + 4, `${100 * tick}%`, "end", { "letter-spacing": -0.5 }),
    ]);
    const labels = [words(LEFT + SIDE / 2, TOP + SIDE + 37, across), words(-TOP - SIDE / 2, 13, up, "middle", { transform: "rotate(-90)" })];
    const curves = models.map(({ curve }, i) => (curve.length ? stroke(curve, STYLES[i].colour, 2.5, STYLES[i].dashes) : []));
    const points = models.map(({ point }, i) => (point?.every(Number.isFinite) ? dot(place(point), i) : []));
    const names = models.map((model) => model.name);
    const shapes = [grid, labels, stroke(guessing.map(place), "muted", 1, "2 4"), curves, points, key(names, TOP + SIDE + 62)];
    return chart(name, names.join(". "), TOP + SIDE + 54 + 20 * models.length, shapes);
  }

  // Each model has a `title`, a `sweep` and, if it has a threshold, its `counts` there.
  function curves(models) {
    const { positives, negatives } = models[0].sweep;
    const prevalence = positives / (positives + negatives);
    const drawn = (curve, area, abbreviation, metrics) =>
      models.map(({ title, sweep, counts }) => ({
        name: `${short(title, 26)}: ${abbreviation} ${rounded(sweep[area], 3)}`,
        curve: traceOf(sweep)[curve],
        point: counts && metrics.map((metric) => Widgets.value(counts, metric)),
      }));
    return div(
      "charts",
      square("Precision-recall curve", ["Recall", "Precision"], [[0, prevalence], [1, prevalence]], drawn("precision", "average_precision", "AP", ["recall", "precision"])),
      square("ROC curve", ["False positive rate", "Recall"], [[0, 0], [1, 1]], drawn("roc", "roc_auc", "AUC", ["false_positive_rate", "recall"])),
    );
  }

  // Each row is [name, ...each model's value with its interval].
  function intervals(name, rows, models = []) {
    const [left, step] = [104, 14 + 14 * (rows[0].length - 1)];
    const [x, bottom] = [(share) => left + (LEFT + SIDE - left) * share, TOP + step * rows.length];
    const grid = TICKS.map((tick) => [stroke([[x(tick), TOP], [x(tick), bottom]], "line"), words(x(tick) - 6 * tick, bottom + 18, `${100 * tick}%`)]);
    const lines = rows.map(([label, ...results], row) => [
      words(left - 10, TOP + step * (row + 0.5) + 4, short(label, 13), "end"),
      results.map(({ value, low, high }, i) => {
        const y = TOP + step * row + 14 * (i + 1);
        return Number.isNaN(value) ? [] : [stroke([[x(low), y], [x(high), y]], STYLES[i].colour, 2.5), dot([x(value), y], i)];
      }),
    ]);
    const names = models.map((title) => short(title, 36));
    const shapes = [grid, lines, key(names, bottom + 44)];
    return div("charts", chart(name, "The tables give the same figures.", bottom + 32 + 20 * names.length, shapes));
  }

  return { curves, intervals };
})();
