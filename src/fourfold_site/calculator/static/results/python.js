// The Python that does what the spreadsheet page has done, and what it cannot do.
globalThis.Python = (() => {
  const text = (words) => JSON.stringify(words);
  const list = (name, values) => () => `${name} = [${values().join(", ")}]`;
  const suffix = (models, i) => (models.length > 1 ? `_${"ab"[i]}` : "");
  const times = (cases) => (cases.counts ? ", times=times" : "");

  // A sweep and a threshold for each model that has scores.
  function sweeps(cases, models) {
    const each = models.flatMap(({ scores, cut }, i) => {
      if (!scores) return [];
      const [column, sweep] = ["scores", "sweep"].map((name) => name + suffix(models, i));
      return [
        list(column, () => scores.map((score) => (score === -Infinity ? 'float("-inf")' : score))),
        `${sweep} = Sweep.from_scores(actual, ${column}${times(cases)})`,
        `print(${sweep}.average_precision, ${sweep}.roc_auc, ${sweep}.interval("roc_auc"${Form.confidenceArgument()}))`,
        ...(cut.code ? [`threshold${suffix(models, i)} = ${cut.code(sweep)}`, `counts${suffix(models, i)} = ${sweep}.at(threshold${suffix(models, i)})`] : []),
        "",
      ];
    });
    if (!each.length) return [];
    return [list("actual", () => cases.actual.map((label) => Number(label === cases.positive))), ...(cases.counts ? [list("times", () => cases.times)] : []), ...each];
  }

  const areaTest = (cases) => `compare(actual, scores_a, scores_b, metric="roc_auc"${times(cases)}${Form.confidenceArgument()})`;

  // From a matrix whose last column counts the cases with no answer.
  function confusion(name, classes, matrix) {
    let none = "no answer";
    while (classes.includes(none)) none += " at all";
    const labels = matrix.some((row) => row.at(-1)) ? [...classes, none] : classes;
    const pairs = () => matrix.flatMap((row, i) => row.flatMap((count, j) => (count ? [[text(labels[i]), text(labels[j]), count]] : [])));
    return [
      "# Each pair of labels that occurs, and how many cases have it.",
      ...["actual", "predicted", "times"].map((column, i) => list(column, () => pairs().map((pair) => pair[i]))),
      list("labels", () => labels.map(text)),
      `${name} = Confusion.from_labels(actual, predicted, times=times, labels=labels)`,
      `print(${name}${labels === classes ? "" : `.without([${text(none)}])`})`,
      `print(${name}.accuracy, ${name}.interval("accuracy"${Form.confidenceArgument()}))`,
      "",
    ];
  }

  // The call for what needs more than closed formulas, with the reader's own column names.
  function evaluation(cases, models, file = "cases.csv", sheet = undefined) {
    const column = ({ name }, otherwise) => `table[${text(name || otherwise)}]`;
    const named = models.map((model, i) => ({ ...model, name: model.name || `model ${"AB"[i]}` }));
    const scored = named.filter(({ scores }) => scores);
    const used = scored.length ? scored : named;
    const byName = (value) => `{${used.map((model) => `${text(model.name)}: ${value(model)}`).join(", ")}}`;
    const hasThresholds = scored.length && scored.every(({ cut }) => Number.isFinite(cut.threshold));
    const columns = [cases.truth.name || "actual", ...used.map(({ name }) => name), ...(cases.counts ? [cases.counts.name || "count"] : []), "patient", "weight", "site"];
    const positive = cases.classes[cases.positive];
    const asRead = (label) => (cases.classes.every((each) => /^-?\d+$/.test(each)) ? Number(label) : ({ TRUE: "True", FALSE: "False" }[label.toUpperCase()] ?? text(label)));
    return [
      "from fourfold import evaluate",
      "from fourfold.recipes import read_table",
      "",
      `columns = [${columns.map(text).join(", ")}]`,
      `table = read_table(${text(file)}, columns=columns${sheet ? `, sheet=${text(sheet)}` : ""})`,
      "report = evaluate(",
      `    ${column(cases.truth, "actual")},`,
      `    ${scored.length ? "scores=" : ""}${byName(column)},`,
      ...(hasThresholds ? [`    threshold=${byName(({ cut }) => cut.threshold)},`] : []),
      ...(positive === undefined ? [] : [`    positive=${asRead(positive)},`]),
      ...(cases.counts ? [`    times=${column(cases.counts, "count")},`] : []),
      '    groups=table["patient"],  # cases that belong together',
      '    weights=table["weight"],  # how many each case stands for',
      '    by=table["site"],  # segments to report apart',
      ...(Form.confidenceArgument() ? [`    confidence=${Form.confidence()},`] : []),
      ")",
      "print(report)",
    ];
  }

  return { sweeps, areaTest, confusion, evaluation };
})();
