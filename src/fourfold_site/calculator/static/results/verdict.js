// A comparison of two results, in words, in a table and in Python.
globalThis.Verdict = (() => {
  const { rounded, percent, capital } = Widgets;
  const { title, isShare, level } = Figures;
  const OUTCOMES = ["both", "only_a", "only_b", "neither"]; // by which model is right

  // With enough digits to show which side of the limit it is on.
  function pValue(p) {
    if (p < 0.001 || p > 0.999) return p < 0.001 ? "< 0.001" : "> 0.999";
    let digits = 3;
    while (digits < 6 && Math.abs(rounded(p, digits) - 1 + Form.confidence()) < 1e-14) digits++;
    return rounded(p, digits);
  }

  const pText = (p) => `p ${pValue(p).replace(/^\d/, "= $&")}`;
  // The position of the significantly better result, or -1.
  const winner = ({ low, high }) => (low > 0 ? 0 : high < 0 ? 1 : -1);

  // A number on the metric's scale, with enough digits for this comparison.
  function show(metric, found, number) {
    const digits = Math.min(Math.max(Form.digitsFor(found), 3), 8);
    const text = (isShare(metric) ? percent : rounded)(Number(Math.abs(number).toFixed(12)), digits);
    return number < 0 && /[1-9]/.test(text) ? `-${text}` : text;
  }

  function explain(metric, found, [a, b]) {
    const gap = (number) => show(metric, found, Math.abs(number)).replace("%", " points");
    const values = `The ${title(metric)} is ${show(metric, found, found.a)} for ${a} and ${show(metric, found, found.b)} for ${b}`;
    const range = "the true difference could plausibly lie anywhere between";
    if (winner(found) < 0) {
      return `These cases cannot show which has the better ${title(metric)}. ${values}, but ${range} ${gap(found.high)} in favour of ${a} and ${gap(found.low)} in favour of ${b}. The difference is not statistically significant (${pText(found.p)}), which does not mean that the two are equally good.`;
    }
    const [better, nearer, further] = winner(found) ? [b, found.high, found.low] : [a, found.low, found.high];
    return `${capital(better)} has the better ${title(metric)}. ${values}, and ${range} ${gap(nearer)} and ${gap(further)}. The difference is statistically significant (${pText(found.p)}).`;
  }

  // For the clipboard. Each test is [metric, found].
  const forCopy = (tests, names) => ({
    header: ["Metric", ...names.map(capital), "First minus second", `Lower ${level()} limit`, `Upper ${level()} limit`, "p-value", "Significantly better", "Test"],
    rows: tests.map(([metric, found]) => [
      capital(title(metric)),
      ...[found.a, found.b, found.value, found.low, found.high].map((number) => show(metric, found, number)),
      pValue(found.p),
      capital(names[winner(found)] ?? "neither"),
      found.method,
    ]),
  });

  // Python for the cases of each class, as { truth, counts } with the counts in the order of OUTCOMES.
  function rows(classes) {
    const column = (...isRight) => `[${classes.flatMap(({ truth }) => isRight.map((right) => (right ? truth : 1 - truth))).join(", ")}]`;
    return [
      "# One row for each outcome, repeated as many times as it has cases.",
      `truth = ${column(1, 1, 1, 1)}`,
      `model_a = ${column(1, 1, 0, 0)}`,
      `model_b = ${column(1, 0, 1, 0)}`,
      `repeats = [${classes.flatMap(({ counts }) => counts).join(", ")}]`,
    ];
  }

  const call = (metric) => `compare(truth, model_a, model_b, metric="${metric}", times=repeats${Form.confidenceArgument()})`;

  return { OUTCOMES, pText, winner, show, explain, forCopy, rows, call };
})();
