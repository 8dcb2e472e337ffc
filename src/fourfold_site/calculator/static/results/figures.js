// Results as readers see them: rounded, and in tables.
globalThis.Figures = (() => {
  const { make, rounded, percent } = Widgets;
  const AREAS = { roc_auc: "ROC AUC", average_precision: "average precision" };

  const title = (metric) => AREAS[metric] ?? METRICS[metric].title;
  const isShare = (metric) => METRICS[metric]?.isShare || metric === "balanced_accuracy";
  const level = () => Form.asTyped(Form.confidence());

  // The value and the ends of its interval as text: percentages for shares, and decimals for the rest.
  function each(metric, found, least = metric in AREAS ? 3 : 2) {
    const show = (x) => (isShare(metric) ? percent : rounded)(x, Math.max(Form.digitsFor(found), least));
    const hasEnds = !Number.isNaN(found.value) && found.low !== undefined;
    return [show(found.value), ...(hasEnds ? [found.low, found.high].map(show) : ["", ""])];
  }

  // The value, and the interval if there is one.
  function shown(metric, found, least) {
    const [value, low, high] = each(metric, found, least);
    return [value, low && `${low} to ${high}`];
  }

  // Attributes that give a result's unrounded numbers.
  const exactly = (name, { value, low, high, p, method }) => ({
    "data-result": name,
    "data-exact": [value, low, high, p].filter((x) => x !== undefined).join(" "),
    "data-method": method ?? "",
  });

  function cell(name, metric, found) {
    const [value, ends] = shown(metric, found, 3);
    return make("td", exactly(name, found), value, make("small", {}, ends));
  }

  // A table that scrolls if it must. A cell is text, or a `td`.
  function table(label, header, rows) {
    const line = ([first, ...cells]) => make("tr", {}, make("th", { scope: "row" }, first), ...cells.map((x) => (x.tagName ? x : make("td", {}, x))));
    const top = make("tr", {}, ...header.map((text) => make("th", { scope: "col" }, text)));
    const element = make("table", {}, make("caption", {}, label), top, ...rows.map(line));
    return make("div", { class: "scrolls", tabindex: 0, role: "region", "aria-label": label }, element);
  }

  // For the clipboard, with one number to a cell. Each result is [metric, found], and may have a name for its row.
  const forCopy = (results, heading = "Metric") => ({
    header: [heading, "Value", `Lower ${level()} limit`, `Upper ${level()} limit`, "Method"],
    rows: results.map(([metric, found, name]) => [name ?? Widgets.capital(title(metric)), ...each(metric, found, 3), Number.isNaN(found.value) ? "" : (found.method ?? "")]),
  });

  return { title, isShare, level, each, shown, exactly, cell, table, forCopy };
})();
