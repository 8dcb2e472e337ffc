// The package's formulas, for the widgets. tests/site holds each one equal to Python's.
const Metrics = (() => {
  const Z = 1.959963984540054; // for 95% intervals
  const total = (c) => c.tp + c.fp + c.fn + c.tn;

  // The metrics that are a share of some cases, as [hits, trials].
  const proportions = {
    precision: (c) => [c.tp, c.tp + c.fp],
    recall: (c) => [c.tp, c.tp + c.fn],
    accuracy: (c) => [c.tp + c.tn, total(c)],
    specificity: (c) => [c.tn, c.tn + c.fp],
    false_positive_rate: (c) => [c.fp, c.tn + c.fp],
    npv: (c) => [c.tn, c.tn + c.fn],
    prevalence: (c) => [c.tp + c.fn, total(c)],
  };
  const others = {
    f1: (c) => (2 * c.tp) / (2 * c.tp + c.fp + c.fn),
    balanced_accuracy: (c) => (value(c, "recall") + value(c, "specificity")) / 2,
    mcc: (c) =>
      (c.tp * c.tn - c.fp * c.fn) /
      Math.sqrt((c.tp + c.fn) * (c.tn + c.fp) * ((c.tp + c.fp) * (c.tn + c.fn))),
  };

  function value(c, metric) {
    if (metric in others) return others[metric](c);
    const [hits, trials] = proportions[metric](c);
    return hits / trials;
  }

  const cost = (c, prices) => prices.fp * c.fp + prices.fn * c.fn;

  function fromRates(cases, prevalence, recall, falseRate) {
    const [positives, negatives] = [cases * prevalence, cases * (1 - prevalence)];
    return {
      tp: positives * recall,
      fn: positives * (1 - recall),
      fp: negatives * falseRate,
      tn: negatives * (1 - falseRate),
    };
  }

  const atPrevalence = (c, prevalence) =>
    fromRates(total(c), prevalence, value(c, "recall"), value(c, "false_positive_rate"));

  function wilson(hits, trials) {
    const n = Math.max(trials, 1);
    const lower = (x) =>
      (x * x) / n / (x + (Z * Z) / 2 + Z * Math.sqrt(x * (1 - x / n) + (Z * Z) / 4));
    return [lower(hits), 1 - lower(trials - hits)];
  }

  function interval(c, metric) {
    const middle = value(c, metric);
    if (Number.isNaN(middle)) return [NaN, NaN];
    if (metric in proportions) return wilson(...proportions[metric](c));
    if (metric === "f1") return wilson(c.tp, c.tp + c.fp + c.fn).map((j) => (2 * j) / (1 + j));
    // Move each independent rate to the ends of its interval, and add the changes in squares.
    const pairs = ["prevalence", "recall", "false_positive_rate"].map((m) => proportions[m](c));
    const seen = pairs.map(([hits, trials]) => hits / trials);
    const changes = pairs.map((pair, i) =>
      wilson(...pair)
        .map((end) => value(fromRates(total(c), ...seen.with(i, end)), metric) - middle)
        .filter((change) => !Number.isNaN(change)),
    );
    const reach = (furthest) => Math.hypot(...changes.map((both) => furthest(0, ...both)));
    const floor = metric === "mcc" ? -1 : 0;
    return [Math.max(middle - reach(Math.min), floor), Math.min(middle + reach(Math.max), 1)];
  }

  // Half up, with more digits where fewer would pass for exactly 0 or 1.
  function rounded(number, digits = 2) {
    if (Number.isNaN(number)) return "undefined";
    const exact = number.toPrecision(15);
    for (; ; digits++) {
      const format = { minimumFractionDigits: digits, maximumFractionDigits: digits };
      const text = new Intl.NumberFormat("en-US", format).format(exact); // a string is read exactly
      const shown = Number(text.replaceAll(",", ""));
      if (shown === Number(exact) || ![0, 1].includes(Math.abs(shown))) return text;
    }
  }

  const amount = (count) => (Number.isInteger(count) ? count.toLocaleString("en-US") : rounded(count, 1));

  return { value, cost, atPrevalence, interval, rounded, amount };
})();
