// The ROC AUC's confidence interval, and the test of two models' ROC AUCs on the same cases.
globalThis.Areas = (() => {
  const { bisect, zScore } = Distributions;

  // DeLong's placement of a case in this row, less the area: the share of the other class that it is ranked rightly against.
  function placement({ tp, fp, positives, negatives, roc_auc }, row, isReal) {
    const share = isReal ? 1 - (fp[row] + fp[row - 1]) / 2 / negatives : (tp[row] + tp[row - 1]) / 2 / positives;
    return share - roc_auc;
  }

  // From the sums of squared placements among the positives and among the negatives.
  function delong({ positives, negatives }, squares) {
    const ofClass = (cases, total) => (total / cases ** 2) * (Math.max(cases, 2) / Math.max(cases - 1, 1));
    return ofClass(positives, squares[0]) + ofClass(negatives, squares[1]);
  }

  function varianceOf(sweep) {
    const squares = [0, 0];
    for (let row = 1; row < sweep.tp.length; row++) {
      squares[0] += (sweep.tp[row] - sweep.tp[row - 1]) * placement(sweep, row, true) ** 2;
      squares[1] += (sweep.fp[row] - sweep.fp[row - 1]) * placement(sweep, row, false) ** 2;
    }
    return delong(sweep, squares);
  }

  // The areas from which the one that was seen lies z standard errors away, by Hanley and McNeil's variance.
  function scoreEnds({ positives, negatives, roc_auc }, z) {
    const others = (positives + negatives) / 2 - 1;
    const variance = (area) => (area * (1 - area) * (1 + others * ((1 - area) / (2 - area) + area / (1 + area)))) / positives / negatives;
    const lower = (seen) => bisect((area) => (seen - area) ** 2 < z * z * variance(area), 0, seen);
    return [lower(roc_auc), 1 - lower(1 - roc_auc)];
  }

  function interval(sweep, confidence) {
    const [value, cases, z] = [sweep.roc_auc, Math.min(sweep.positives, sweep.negatives), zScore(confidence)];
    const found = ([low, high], method) => ({ value, low: Math.max(low, 0), high: Math.min(high, 1), method });
    const variance = varianceOf(sweep);
    const isExtreme = cases * Math.min(value, 1 - value) < METHODS.ENOUGH_FOR_A_CELL;
    const enough = isExtreme ? METHODS.ENOUGH_FOR_AN_EXTREME_AREA : METHODS.ENOUGH_FOR_AN_AREA;
    if (cases < enough || variance <= 1e-24) return found(scoreEnds(sweep, z), METHODS.NEWCOMBE_AUC);
    const margin = z * Math.sqrt(variance);
    if (!isExtreme) return found([value - margin, value + margin], METHODS.DELONG);
    const end = (side) => 1 / (1 + ((1 - value) / value) * Math.exp((-side * margin) / value / (1 - value)));
    return found([-1, 1].map(end), METHODS.DELONG + METHODS.LOGIT_SCALE);
  }

  function compare({ actual, positive, times }, first, second, confidence) {
    const squares = [0, 0];
    actual.forEach((label, i) => {
      const isReal = label === positive;
      squares[isReal ? 0 : 1] += times[i] * (placement(first, first.rows[i], isReal) - placement(second, second.rows[i], isReal)) ** 2;
    });
    const [a, b] = [first.roc_auc, second.roc_auc];
    const [variance, cases] = [delong(first, squares), Math.min(first.positives, first.negatives)];
    if (cases >= METHODS.ENOUGH_FOR_AN_AREA) return { a, b, ...Significance.wald(a - b, variance, Infinity, METHODS.DELONG_TEST, confidence) };
    const [freedom, method] = [Math.max(cases - 1, 1), METHODS.DELONG_TEST + METHODS.STUDENT];
    if (variance >= 1e-24 && cases >= 2) return { a, b, ...Significance.wald(a - b, variance, freedom, method, confidence) };
    // Every case moved alike, which shows no variance. An unseen one could be ranked differently by half the list.
    const [least, named] = Significance.atLeast(variance, 0.5 / cases, method);
    const widened = Significance.wald(a - b, least, freedom, named, confidence);
    return { a, b, ...Significance.overruled(widened, 2 ** (1 - cases), METHODS.SIGN_TEST, confidence) };
  }

  return { interval, compare };
})();
