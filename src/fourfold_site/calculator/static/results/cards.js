// The answer for two classes: a sentence, and a card for each metric that the known counts allow.
globalThis.Cards = (() => {
  const { CELLS, make, formula } = Widgets;
  const { shown, level } = Figures;
  const NO_POSITIVES = "there are no positive cases";
  const NO_NEGATIVES = "there are no negative cases";
  const NO_CASES = "there are no cases";
  const NO_RATIO = "it needs both classes, and at least one case with this prediction";

  // Each metric's heading, what it means with # for its value, and why it can be undefined.
  const WORDS = {
    precision: ["Precision (positive predictive value)", "# of the flagged cases are really positive.", "nothing was flagged"],
    recall: ["Recall (sensitivity)", "# of the positive cases are found.", NO_POSITIVES],
    f1: ["F1 score", "The harmonic mean of precision and recall is #.", "there are no positive cases, and nothing was flagged"],
    accuracy: ["Accuracy", "# of all cases are predicted correctly.", NO_CASES],
    specificity: ["Specificity", "# of the negative cases are correctly cleared.", NO_NEGATIVES],
    npv: ["Negative predictive value", "# of the cleared cases are really negative.", "no case was cleared"],
    false_positive_rate: ["False positive rate", "# of the negative cases are wrongly flagged.", NO_NEGATIVES],
    false_negative_rate: ["False negative rate", "# of the positive cases are missed.", NO_POSITIVES],
    positive_likelihood_ratio: ["Positive likelihood ratio", "A flag multiplies the odds that a case is positive by #.", NO_RATIO],
    negative_likelihood_ratio: ["Negative likelihood ratio", "Being cleared multiplies those odds by #.", NO_RATIO],
    prevalence: ["Prevalence", "# of these cases are positive.", NO_CASES],
    flag_rate: ["Flag rate", "# of these cases are flagged.", NO_CASES],
    balanced_accuracy: ["Balanced accuracy", "If the classes were equally common, the accuracy would be #.", "one of the classes never occurs"],
    mcc: ["Matthews correlation (MCC)", "The correlation of truth and prediction is #, where guessing scores 0.", "a whole row or column of the table is empty"],
  };
  const MOVED_BY_PREVALENCE = ["precision", "npv", "f1", "accuracy"];
  const NAMES = { tp: "true positives", fp: "false positives", fn: "false negatives", tn: "true negatives" };
  const cellsOf = (metric) => CELLS.filter((cell) => METRICS[metric].written.join().includes(cell.toUpperCase()));

  function card(metric, found, counts, prefix = "") {
    const [heading, meaning, whyUndefined] = WORDS[metric];
    const [value, ends] = shown(metric, found);
    const lines = Number.isNaN(found.value)
      ? [`It has no value, because ${whyUndefined}.`]
      : [meaning.replace("#", value), ...(ends ? [`${level()} confidence interval: ${ends} (${found.method}).`] : [])];
    const arithmetic = counts && make("dd", { class: "arithmetic" }, formula(metric), make("span", {}, "= ", formula(metric, counts)));
    return make(
      "div",
      { class: "metric", ...Figures.exactly(prefix + metric, found) },
      make("dt", {}, `${heading} `, make("b", {}, value)),
      ...lines.map((line) => make("dd", {}, line)),
      ...(arithmetic ? [arithmetic] : []),
    );
  }

  // The first two results that have a value, in a sentence each.
  function lead(results) {
    const sentences = results.filter(([, found]) => !Number.isNaN(found.value)).slice(0, 2).map(([metric, found]) => {
      const [value, ends] = shown(metric, found);
      return `${WORDS[metric][1].replace("#", value)} This is the ${METRICS[metric].title}, and its ${level()} confidence interval is ${ends}.`;
    });
    return sentences.join(" ") || "These counts hold no cases that could be scored.";
  }

  // What each missing count would add.
  function missing(counts) {
    const waiting = new Map();
    for (const metric of Object.keys(WORDS)) {
      const needs = Form.listing(cellsOf(metric).filter((cell) => counts[cell] === undefined).map((cell) => NAMES[cell]));
      if (needs) waiting.set(needs, [...(waiting.get(needs) ?? []), METRICS[metric].title]);
    }
    const items = [...waiting].sort(([a], [b]) => a.length - b.length).map(([needs, titles]) => make("li", {}, `The number of ${needs} would add ${Form.listing(titles)}.`));
    return items.length ? [make("ul", { class: "missing" }, ...items)] : [];
  }

  const printing = (object, metrics) => [
    "for name in [",
    ...metrics.map((metric) => `    "${metric}",`),
    "]:",
    `    print(name, getattr(${object}, name), ${object}.interval(name${Form.confidenceArgument()}))`,
  ];

  function elsewhere(counts, prevalence) {
    const heading = make("p", { class: "part" }, `Where ${Form.asTyped(prevalence)} of cases are positive`);
    if (!(counts.tp + counts.fn > 0 && counts.fp + counts.tn > 0)) {
      return { details: [heading, make("p", {}, "This needs all four counts, with some cases of each class.")], code: [] };
    }
    const results = MOVED_BY_PREVALENCE.map((metric) => [metric, Intervals.measureAt(prevalence, counts, metric, Form.confidence())]);
    const [precision, ends] = shown(...results[0]);
    const where = `where ${Form.asTyped(prevalence)} are positive`;
    const note = "These figures assume that the recall and the specificity would stay the same there.";
    return {
      sentence: Number.isNaN(results[0][1].value)
        ? ""
        : `Where ${Form.asTyped(prevalence)} of cases are positive, the precision would be ${precision} (${ends}).`,
      details: [heading, make("p", {}, note), make("dl", {}, ...results.map((result) => card(...result, null, "elsewhere.")))],
      results: results.map(([metric, found]) => [metric, found, `${Widgets.capital(METRICS[metric].title)} ${where}`]),
      code: ["", `elsewhere = counts.at_prevalence(${prevalence})`, ...printing("elsewhere", MOVED_BY_PREVALENCE)],
    };
  }

  // A count that is undefined is unknown.
  function answer(counts, prevalence) {
    const known = Object.keys(WORDS).filter((metric) => cellsOf(metric).every((cell) => counts[cell] !== undefined));
    if (!known.length) return { sentence: "Each metric needs at least two counts from the same row or column.", details: missing(counts) };
    const results = known.map((metric) => [metric, Intervals.measure(counts, metric, Form.confidence())]);
    const moved = prevalence ? elsewhere(counts, prevalence) : { details: [], code: [] };
    const given = CELLS.filter((cell) => counts[cell] !== undefined);
    const uses = [...printing("counts", known), ...moved.code];
    return {
      sentence: `${lead(results)} ${moved.sentence ?? ""}`.trim(),
      details: [
        ...missing(counts),
        ...moved.details,
        ...(prevalence ? [make("p", { class: "part" }, "In the cases that you counted")] : []),
        make("dl", {}, ...results.map((result) => card(...result, counts))),
      ],
      tables: [
        Figures.forCopy([...results, ...(moved.results ?? [])]),
        { header: ["Count", "Cases"], rows: given.map((cell) => [Widgets.capital(NAMES[cell]), String(counts[cell])]) },
      ],
      code: ["from fourfold import Counts", "", `counts = Counts(${given.map((cell) => `${cell}=${counts[cell]}`).join(", ")})`, ...uses],
      uses, // the lines of `code` that follow the making of `counts`
    };
  }

  const prevalenceField = () =>
    Form.numberField("prevalence", "Another prevalence (%)", "Optional: the share of cases that are positive where it will be used.");

  return { METRIC_NAMES: Object.keys(WORDS), CELL_NAMES: NAMES, answer, card, prevalenceField };
})();
