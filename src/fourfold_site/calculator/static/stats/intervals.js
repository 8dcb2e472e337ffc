// The package's intervals for independent cases. Browser tests hold everything in stats/ equal to the package.
globalThis.Intervals = (() => {
  const { value } = Widgets;
  const { poissonMean } = Distributions;
  const zScore = Form.remembered(Distributions.zScore);

  function wilson(hits, trials, z) {
    const n = Math.max(trials, 1);
    const lower = (x) => (x * x) / n / (x + (z * z) / 2 + z * Math.sqrt(x * (1 - x / n) + (z * z) / 4));
    return [lower(hits), 1 - lower(trials - hits)];
  }

  // Beside a count of three or fewer, Wilson's end stops short, and a Poisson bound takes over.
  function modifiedWilson(hits, trials, confidence) {
    const [low, high] = wilson(hits, trials, zScore(confidence));
    const corrected = (count, end) => (count > 0 && count <= 3 ? Math.min(end, poissonMean(count, 1 - confidence) / trials) : end);
    return [corrected(hits, low), 1 - corrected(trials - hits, 1 - high)];
  }

  // Katz's interval for the ratio of two shares, each of which is [hits, trials].
  function logRatio([a, ofA], [b, ofB], confidence) {
    const [centre, factor] = [a / ofA / (b / ofB), Math.exp(zScore(confidence) * Math.sqrt(1 / a - 1 / ofA + 1 / b - 1 / ofB))];
    return [centre / factor, centre * factor];
  }

  // The same from each share's Wilson interval, by MOVER, which allows an empty cell.
  function scoreRatio(first, second, confidence) {
    // Beside a rate of 0, the modified end would lie beyond the one for a single case more.
    const ends = (rate) => (first[0] && second[0] ? modifiedWilson(...rate, confidence) : wilson(...rate, zScore(confidence)));
    function lower(above, below) {
      const [top, bottom] = [above, below].map(([hits, trials]) => hits / trials);
      const [low, high] = [ends(above)[0], ends(below)[1]];
      const [ofTop, ofBottom] = [low * (2 * top - low), high * (2 * bottom - high)];
      return top > 0 ? ofTop / (top * bottom + Math.sqrt(Math.max((top * bottom) ** 2 - ofTop * ofBottom, 0))) : 0;
    }
    return [lower(first, second), 1 / lower(second, first)];
  }

  // MOVER: move each independent share to its ends, and add the changes in squares.
  function squareAndAdd(valueAt, shares, confidence) {
    const seen = shares.map(([hits, trials]) => (trials ? hits / trials : 0.5));
    const middle = valueAt(...seen);
    const changes = shares.map((share, i) => wilson(...share, zScore(confidence)).map((end) => valueAt(...seen.with(i, end)) - middle || 0));
    const reach = (furthest) => Math.hypot(...changes.map((both) => furthest(0, ...both)));
    const [fall, rise] = [reach(Math.min), reach(Math.max)];
    return fall || rise ? [middle - fall, middle + rise] : [-Infinity, Infinity];
  }

  // The share of all cases in each cell.
  const fromRates = (prevalence, recall, falseRate) => ({
    tp: prevalence * recall,
    fn: prevalence * (1 - recall),
    fp: (1 - prevalence) * falseRate,
    tn: (1 - prevalence) * (1 - falseRate),
  });
  const share = (c, metric) => METRICS[metric].fraction(c);

  function estimate(metric, middle, [low, high], method) {
    const [least, most] = [metric === "mcc" ? -1 : 0, metric.endsWith("ratio") ? Infinity : 1];
    return { value: middle, low: Math.max(Math.min(low, middle), least), high: Math.min(Math.max(high, middle), most), method };
  }

  function ofRatio(c, metric, confidence) {
    const [top, bottom] = metric === "positive_likelihood_ratio" ? [c.tp, c.fp] : [c.fn, c.tn];
    const isFull = Math.min(c.tp, c.fp, c.fn, c.tn) > 0;
    const ends = (isFull ? logRatio : scoreRatio)([top, c.tp + c.fn], [bottom, c.fp + c.tn], confidence);
    return [ends, isFull ? METHODS.LOG : METHODS.MOVER];
  }

  // A metric of four counts, with its confidence interval and the name of the method.
  function measure(c, metric, confidence) {
    const found = (ends, method) => estimate(metric, value(c, metric), ends, method);
    if (METRICS[metric].isShare) return found(wilson(...share(c, metric), zScore(confidence)), METHODS.WILSON);
    if (metric === "f1") {
      const fromJaccard = (j) => (2 * j) / (1 + j);
      return found(wilson(...share(c, "jaccard"), zScore(confidence)).map(fromJaccard), METHODS.WILSON);
    }
    if (metric.endsWith("ratio")) return found(...ofRatio(c, metric, confidence));
    const shares = ["prevalence", "recall", "false_positive_rate"].map((rate) => share(c, rate));
    return found(squareAndAdd((...rates) => value(fromRates(...rates), metric), shares, confidence), METHODS.MOVER);
  }

  // The same at another prevalence, which is taken as known.
  function measureAt(prevalence, c, metric, confidence) {
    const valueAt = (...rates) => value(fromRates(prevalence, ...rates), metric);
    const rates = ["recall", "false_positive_rate"];
    const found = (ends, method) => estimate(metric, valueAt(...rates.map((rate) => value(c, rate))), ends, method);
    if (metric !== "precision" && metric !== "npv") {
      return found(squareAndAdd(valueAt, rates.map((rate) => share(c, rate)), confidence), METHODS.MOVER);
    }
    const ratio = measure(c, `${metric === "npv" ? "negative" : "positive"}_likelihood_ratio`, confidence);
    const negative = [ratio.high, ratio.low].map((end) => 1 / (1 + (end * prevalence) / (1 - prevalence)));
    return found(metric === "npv" ? negative : [1 - negative[1], 1 - negative[0]], ratio.method.replace(METHODS.LOG, METHODS.LOGIT));
  }

  return { wilson, fromRates, measure, measureAt };
})();
