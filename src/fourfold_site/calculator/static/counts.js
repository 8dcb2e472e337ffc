// How good is my model or test? From whichever counts and totals the reader knows.
(() => {
  const { CELLS, make, div, amount, sum } = Widgets;
  const TITLES = {
    tp: "True positives",
    fn: "False negatives",
    positives: "All positive cases",
    fp: "False positives",
    tn: "True negatives",
    negatives: "All negative cases",
    flagged: "All flagged cases",
    cleared: "All cleared cases",
    total: "All cases",
  };
  const NAMES = Object.keys(TITLES);
  const ROWS = [0, 1, 2].map((i) => NAMES.slice(3 * i, 3 * i + 3));
  // Each row and each column is two parts and their total.
  const SUMS = [...ROWS, ...[0, 1, 2].map((j) => ROWS.map((row) => row[j]))];

  // Works out every box that follows from the others.
  function complete(typed) {
    const known = { ...typed };
    const given = NAMES.filter((name) => typed[name] !== undefined);
    const refuse = (parts, whole, verb) => {
      const listed = parts.filter((name) => known[name] !== undefined).map((name) => `${TITLES[name].toLowerCase()} (${amount(known[name])})`);
      const message = `These counts contradict each other: ${Form.listing(listed)} ${verb} ${TITLES[whole].toLowerCase()} (${amount(known[whole])}).`;
      throw new Form.Problem(`${message} Correct one of them, or empty its box.`, ...given);
    };
    for (const _ of NAMES) {
      for (const [a, b, whole] of SUMS) {
        if (known[a] > known[whole] || known[b] > known[whole]) refuse([a, b], whole, "cannot be more than");
        if (Math.abs(known[a] + known[b] - known[whole]) > 0) refuse([a, b], whole, "must add up to");
        for (const [name, count] of [[whole, known[a] + known[b]], [a, known[whole] - known[b]], [b, known[whole] - known[a]]]) {
          if (!Number.isNaN(count)) known[name] = count;
        }
      }
    }
    if (sum(CELLS.map((cell) => known[cell] ?? 0)) > known.total) refuse(CELLS, "total", "cannot be more than");
    return known;
  }

  function fromCounts() {
    for (const name of NAMES) Form.controls[name].placeholder = "?";
    const known = complete(Object.fromEntries(NAMES.map((name) => [name, Form.readCount(name)])));
    const prevalence = Form.readPercent("prevalence");
    const filled = NAMES.filter((name) => known[name] !== undefined);
    for (const name of filled) Form.controls[name].placeholder = amount(known[name]);
    if (filled.length) return Cards.answer(known, prevalence);
    return { sentence: "Type the counts that you know, and leave the rest empty. If 45 of 50 alarms were real, type 45 as the true positives and 50 as all flagged cases." };
  }

  const head = (scope, text) => make("th", { scope }, make("span", {}, text));
  const box = (name) =>
    make("td", { class: CELLS.includes(name) ? name : "margin" }, make("label", {}, make("span", {}, TITLES[name]), Form.countBox(name, TITLES[name])));
  const table = make(
    "table",
    { class: "fourfold" },
    make("tr", {}, make("td"), ...["predicted positive", "predicted negative", "total"].map((text) => head("col", text))),
    ...ROWS.map((row, i) => make("tr", {}, head("row", ["actual positive", "actual negative", "total"][i]), ...row.map(box))),
  );
  const start = div("fields", Form.menu("from", "I know", { counts: "counts of cases", published: "sensitivity and specificity" }));
  const prevalence = Cards.prevalenceField();
  const isPublished = () => Form.controls.from.value === "published";

  function solve() {
    [table.hidden, Published.fields.hidden] = [isPublished(), !isPublished()];
    prevalence.firstChild.textContent = Form.controls.prevalence.dataset.title = isPublished() ? "Prevalence (%)" : "Another prevalence (%)";
    prevalence.lastChild.textContent = `${isPublished() ? "The" : "Optional: the"} share of cases that are positive where it will be used.`;
    return isPublished() ? Published.answer() : fromCounts();
  }

  const example = () => (isPublished() ? { sensitivity: 90, specificity: 95, prevalence: 1 } : { tp: 180, fn: 20, fp: 80, tn: 720, prevalence: 1 });
  Form.mount({ parts: [start, table, Published.fields, div("fields", prevalence, Form.confidenceMenu()), Form.starters(example)], solve });
})();
