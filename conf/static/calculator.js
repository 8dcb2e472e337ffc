// The calculator: four counts in, every metric out. Its state is the address's query.
Widgets.mount("calculator", (defaults) => {
  const { make } = Widgets;
  const CELLS = ["tp", "fp", "fn", "tn"];
  const NO_CASES = "there are no cases";
  const NO_NEGATIVES = "there are no negative cases";

  // Each metric's title, formula, meaning, and why it can be undefined.
  const METRICS = {
    precision: ["Precision", "TP / (TP + FP)", "% of the alarms are real.", "nothing was flagged"],
    recall: ["Recall", "TP / (TP + FN)", "% of the positives are found.", "there was nothing to find"],
    f1: [
      "F1",
      "2 × TP / (2 × TP + FP + FN)",
      "It lies between precision and recall, nearer the lower.",
      "there was nothing to find, and nothing was flagged",
    ],
    accuracy: ["Accuracy", "(TP + TN) / (TP + FP + FN + TN)", "% of all cases are predicted rightly.", NO_CASES],
    specificity: ["Specificity", "TN / (TN + FP)", "% of the negatives are left alone.", NO_NEGATIVES],
    false_positive_rate: ["False positive rate", "FP / (TN + FP)", "% of the negatives are flagged.", NO_NEGATIVES],
    npv: [
      "Negative predictive value",
      "TN / (TN + FN)",
      "% of the cases left alone are really negative.",
      "everything was flagged",
    ],
    prevalence: ["Prevalence", "(TP + FN) / (TP + FP + FN + TN)", "% of all cases are positive.", NO_CASES],
    balanced_accuracy: [
      "Balanced accuracy",
      "(TP / (TP + FN) + TN / (TN + FP)) / 2",
      "The accuracy would be % if the classes were equally common.",
      "one of the classes never occurs",
    ],
    mcc: [
      "Matthews correlation",
      "(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
      "Guessing scores 0, and a perfect model 1.",
      "a whole row or column of the table is empty",
    ],
  };

  // A count, or a string that says what is wrong.
  function read(typed) {
    const text = typed.trim();
    if (!text) return "is empty. Type a count, or 0.";
    if (/^(\d+|[1-9]\d{0,2}([,_'’\s]\d{3})+)$/.test(text)) {
      const count = Number(text.replace(/\D/g, ""));
      return count <= 1e15 ? count : "is too large. The limit is 1,000,000,000,000,000.";
    }
    if (/^[-−]\d/.test(text)) return "cannot be negative.";
    if (/^[\d.,]+$/.test(text)) return "must be a whole number, with any commas between thousands: 1,000.";
    return `must be a count, such as 1,000, and not “${text.slice(0, 30)}”.`;
  }

  function card(counts, name) {
    const [title, formula, meaning, whyUndefined] = METRICS[name];
    const value = Metrics.value(counts, name);
    const [low, high] = Metrics.interval(counts, name);
    const digits = high > low ? Math.max(2, Math.ceil(-Math.log10((high - low) / 2))) : 2;
    const show = (number) => Metrics.rounded(number, digits);
    const filled = formula.replace(/[TF][PN]/g, (cell) => Metrics.amount(counts[cell.toLowerCase()]));
    // From the digits shown, so that the sentence never rounds to all or none.
    const places = Math.max((show(value).split(".")[1] ?? "").length - 2, 0);
    const sentence = Number.isNaN(value)
      ? `It has no value, because ${whyUndefined}.`
      : `${meaning.replace("%", `${(100 * show(value)).toFixed(places)}%`)} ` +
        `The 95% interval is ${show(low)} to ${show(high)}.`;
    return make(
      "div",
      { class: "metric", "data-metric": name },
      make("dt", {}, `${title}: `, make("b", {}, show(value))),
      make("dd", {}, sentence),
      make("dd", { class: "arithmetic" }, `${formula} = ${filled}`),
    );
  }

  const query = new URLSearchParams(location.search);
  const inputs = {};
  for (const cell of CELLS) {
    const value = query.get(cell) ?? Metrics.amount(defaults[cell]);
    inputs[cell] = make("input", { name: cell, inputmode: "numeric", autocomplete: "off", value });
    inputs[cell].addEventListener("input", () => {
      for (const cell of CELLS) query.set(cell, inputs[cell].value);
      history.replaceState(null, "", `?${query}`);
      update();
    });
  }
  const problem = make("p", { class: "problem", role: "status" });
  const results = make("div");

  function update() {
    const counts = Object.fromEntries(CELLS.map((cell) => [cell, read(inputs[cell].value)]));
    const bad = CELLS.filter((cell) => typeof counts[cell] === "string");
    for (const cell of CELLS) inputs[cell].setAttribute("aria-invalid", bad.includes(cell));
    problem.textContent = bad.map((cell) => `${cell.toUpperCase()} ${counts[cell]}`).join(" ");
    if (bad.length) return results.replaceChildren();
    const python = [
      "from fourfold import Counts",
      `c = Counts(${CELLS.map((cell) => `${cell}=${counts[cell]}`).join(", ")})`,
      ...Object.keys(METRICS).map((name) => `print(c.${name}, c.interval("${name}"))`),
    ];
    results.replaceChildren(
      make("dl", {}, ...Object.keys(METRICS).map((name) => card(counts, name))),
      make("p", {}, "The same in Python:"),
      make("pre", { tabindex: 0 }, python.join("\n")),
    );
  }

  update();
  return [Widgets.matrix((cell) => make("label", {}, cell.toUpperCase(), inputs[cell])), problem, results];
});
