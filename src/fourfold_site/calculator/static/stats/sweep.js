// The counts at every threshold. Row 0 flags nothing, and the last row holds every case.
globalThis.Sweep = (() => {
  // `reachable` is the number of rows that a threshold can give, since none flags a case with no score.
  // `rows` has the row at which each case is first flagged.
  function of({ actual, positive, times }, scores) {
    const sorted = Float64Array.from(scores).sort().reverse();
    const thresholds = [Infinity, ...sorted.filter((score, i) => score !== sorted[i - 1])];
    const rowOf = new Map(thresholds.map((score, row) => [score, row]));
    const rows = scores.map((score) => rowOf.get(score));
    const [tp, fp] = [new Float64Array(thresholds.length), new Float64Array(thresholds.length)];
    rows.forEach((row, i) => ((actual[i] === positive ? tp : fp)[row] += times[i]));

    const reachable = thresholds.length - (thresholds.at(-1) === -Infinity);
    let [precisions, pairsWon] = [0, 0];
    for (let row = 1; row < thresholds.length; row++) {
      const [found, alarms] = [tp[row], fp[row]];
      tp[row] += tp[row - 1];
      fp[row] += fp[row - 1];
      pairsWon += alarms * (tp[row] - found / 2);
      if (row < reachable) precisions += (found * tp[row]) / (tp[row] + fp[row]);
    }
    const [positives, negatives] = [tp.at(-1), fp.at(-1)];
    const areas = { average_precision: precisions / positives, roc_auc: pairsWon / positives / negatives };
    return { thresholds, rows, tp, fp, positives, negatives, reachable, ...areas };
  }

  const countsAt = ({ tp, fp, positives, negatives }, row) => ({ tp: tp[row], fp: fp[row], fn: positives - tp[row], tn: negatives - fp[row] });

  // The first row with the highest merit. Costs such as 0.1 are inexact, and their rounding must not break a tie.
  function best(sweep, meritOf) {
    const merits = Array.from({ length: sweep.reachable }, (_, row) => meritOf(countsAt(sweep, row)));
    const top = merits.reduce((a, b) => Math.max(a, b));
    return merits.findIndex((merit) => merit >= top - Math.abs(top) * 1e-14);
  }

  return { of, countsAt, best };
})();
