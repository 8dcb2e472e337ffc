// The threshold explorer. `counts` holds the package's counts at even steps from 0 to 1.
Widgets.mount("explorer", ({ counts, start, fp, fn }) => {
  const { make } = Widgets;
  const { value, rounded, amount } = Metrics;
  const steps = counts.length - 1;
  const all = counts[0];
  const startShare = Number((100 * all.prevalence).toPrecision(3));

  const number = (name, initial, limits) =>
    make("input", { name, type: "number", value: initial, step: "any", required: "", ...limits });
  const cut = make("input", { name: "threshold", type: "range", max: 1, step: 1 / steps, value: start });
  const prices = { fp: number("fp", fp, { min: 0, max: 1e9 }), fn: number("fn", fn, { min: 0, max: 1e9 }) };
  const share = number("prevalence", startShare, { min: 0.001, max: 99.999 });
  const cheapest = make("button", { type: "button" }, "Go to the cheapest threshold");
  const cutText = make("b");
  const problem = make("p", { class: "problem", role: "status" });
  const shown = Object.fromEntries(
    ["tp", "fp", "fn", "tn", "precision", "recall", "f1", "cost"].map((name) => [
      name,
      make("b", { "data-shows": name }),
    ]),
  );

  // The scores: positives above the axis and negatives below it.
  const x = (score) => 12 + 336 * score;
  const few = all.tp + all.fp <= 40;
  const marks = [];
  for (const [flagged, passed, side] of [["tp", "fn", -1], ["fp", "tn", 1]]) {
    const sizes = counts.map((c, i) => c[flagged] - (counts[i + 1]?.[flagged] ?? 0));
    sizes.forEach((size, step) => {
      if (!size) return;
      const height = 56 * Math.sqrt(size / Math.max(...sizes)); // or one tall bar hides the rest
      const [left, top] = [x(step / steps), side < 0 ? 79 - height : 81];
      const shape = few
        ? make("circle", { cx: left, cy: 80 + 28 * side, r: 8 })
        : make("rect", { x: left, y: top, width: 336 / steps + 0.2, height });
      marks.push({ shape, step, flagged, passed });
    });
  }
  const label = (x, y, text, anchor = "start", more = {}) =>
    make("text", { x, y, "text-anchor": anchor, ...more }, text);
  const line = (x1, y1, x2, y2, kind = "axis") => make("line", { x1, y1, x2, y2, class: kind });
  const handle = make("g", { class: "handle" }, line(0, 20, 0, 140, "cut"), make("circle", { cy: 80, r: 7 }));
  const scores = make(
    "svg",
    { viewBox: "0 0 360 178", class: "scores", role: "img", "aria-label": "The two classes' scores, and the cut" },
    ...marks.map((mark) => mark.shape),
    line(x(0), 80, x(1), 80),
    label(x(0), 13, "actual positive"),
    label(x(0), 154, "actual negative"),
    label(x(0), 173, "0"),
    label(x(0.5), 173, "score", "middle"),
    label(x(1), 173, "1", "end"),
    handle,
  );

  // The precision-recall curve.
  const place = (c) => [34 + 156 * value(c, "recall"), 150 - 140 * value(c, "precision")];
  const path = make("path", { class: "curve" });
  const point = make("circle", { r: 6, class: "point" });
  const curve = make(
    "svg",
    { viewBox: "0 0 200 178", class: "pr", role: "img", "aria-label": "This threshold on the precision-recall curve" },
    line(34, 10, 34, 150),
    line(34, 150, 190, 150),
    label(112, 170, "recall", "middle"),
    label(-80, 22, "precision", "middle", { transform: "rotate(-90)" }),
    label(28, 164, "0", "end"),
    label(28, 16, "1", "end"),
    label(190, 166, "1", "middle"),
    path,
    point,
  );

  const rows = () =>
    share.valueAsNumber === startShare
      ? counts
      : counts.map((c) => Metrics.atPrevalence(c, share.valueAsNumber / 100));
  const cost = (c) => Metrics.cost(c, { fp: prices.fp.valueAsNumber, fn: prices.fn.valueAsNumber });

  function update() {
    const step = Math.round(cut.valueAsNumber * steps);
    cutText.textContent = rounded(step / steps);
    handle.setAttribute("transform", `translate(${x(step / steps)})`);
    for (const m of marks) m.shape.setAttribute("class", m.step >= step ? m.flagged : m.passed);

    problem.textContent = !share.validity.valid
      ? "Give a prevalence from 0.001 to 99.999 percent."
      : !(prices.fp.validity.valid && prices.fn.validity.valid)
        ? "Give each cost as a number from 0 to a billion."
        : "";
    cheapest.disabled = Boolean(problem.textContent);
    if (problem.textContent) {
      for (const element of Object.values(shown)) element.textContent = "–";
      return;
    }
    const table = rows();
    const here = table[step];
    for (const cell of ["tp", "fp", "fn", "tn"]) shown[cell].textContent = amount(here[cell]);
    for (const name of ["precision", "recall", "f1"]) shown[name].textContent = rounded(value(here, name));
    shown.cost.textContent = amount(cost(here));
    const summary = `precision ${shown.precision.textContent}, recall ${shown.recall.textContent}`;
    cut.setAttribute("aria-valuetext", `${cutText.textContent}: ${summary}`);

    const corners = table.filter((c) => c.tp + c.fp > 0).map(place).reverse();
    path.setAttribute("d", `M34 ${corners[0][1]}${corners.map(([x, y]) => `V${y}H${x}`).join("")}`);
    const flagsAny = here.tp + here.fp > 0;
    point.style.display = flagsAny ? "" : "none";
    if (flagsAny) point.setAttribute("transform", `translate(${place(here)})`);
  }

  function drag(event) {
    if (event.type === "pointerdown") scores.setPointerCapture(event.pointerId);
    if (!scores.hasPointerCapture(event.pointerId)) return;
    const pointer = new DOMPoint(event.clientX, event.clientY);
    cut.value = (pointer.matrixTransform(scores.getScreenCTM().inverse()).x - x(0)) / (x(1) - x(0));
    update();
  }

  scores.addEventListener("pointerdown", drag);
  scores.addEventListener("pointermove", drag);
  for (const input of [cut, share, prices.fp, prices.fn]) input.addEventListener("input", update);
  cheapest.addEventListener("click", () => {
    const costs = rows().map(cost);
    cut.value = costs.lastIndexOf(Math.min(...costs)) / steps;
    update();
  });
  update();

  const field = (text, input) => make("label", {}, text, input);
  const readout = (text, name) => make("div", {}, text, shown[name]);
  return [
    make("div", { class: "pictures" }, scores, curve),
    make("label", { class: "slider" }, make("span", {}, "Drag the threshold: ", cutText), cut),
    make(
      "div",
      { class: "outcome" },
      Widgets.matrix((cell) => make("span", {}, `${cell.toUpperCase()} `, shown[cell])),
      make(
        "div",
        { class: "readouts" },
        readout("precision", "precision"),
        readout("recall", "recall"),
        readout("F1", "f1"),
        readout("cost", "cost"),
      ),
    ),
    make(
      "div",
      { class: "settings" },
      field("Cost of a false alarm", prices.fp),
      field("Cost of a miss", prices.fn),
      field("Percent positive", share),
      cheapest,
    ),
    problem,
  ];
});
