// Which threshold guarantees a precision or a recall, though the best of many is picked.
globalThis.Guarantees = (() => {
  const { binomialTail, firstTrue } = Distributions;

  // Recall only rises down the rows, so searching them takes no extra risk.
  function forRecall({ tp, positives, reachable }, target, risk) {
    const first = firstTrue((row) => binomialTail(tp[row], positives, target) <= risk, 0, reachable);
    return first < reachable ? first : undefined;
  }

  // Whether an exact test shows a share to be above the target. Chernoff's bound settles most rows quickly.
  function isAbove(hits, trials, target, risk) {
    const share = hits / trials;
    if (share <= target) return false;
    const divergence = hits * Math.log(share / target) + ((trials - hits) * Math.log((1 - share) / (1 - target)) || 0);
    return Math.exp(-divergence) < risk || binomialTail(hits, trials, target) <= risk;
  }

  // Precision can fall and rise, so rows are tested in order until one fails. Testing begins again each time
  // the number flagged doubles. The blocks share the risk, and one that passes whole hands its share on.
  function forPrecision({ tp, fp, reachable }, target, risk) {
    const flagging = (cases) => firstTrue((row) => tp[row] + fp[row] >= cases, 0, reachable);
    const doublings = Array.from({ length: 32 }, (_, i) => flagging(METHODS.FIRST_BLOCK * 2 ** i));
    const edges = [...new Set([1, ...doublings, reachable])];
    let [best, allowed] = [undefined, 0];
    edges.slice(1).forEach((stop, block) => {
      allowed += risk / (edges.length - 1);
      // Skip the rows that flag too few to pass even if every alarm is right.
      for (let row = Math.max(edges[block], flagging(Math.ceil(Math.log(allowed) / Math.log(target)))); row < stop; row++) {
        if (!isAbove(tp[row], tp[row] + fp[row], target, allowed)) {
          allowed = 0;
          break;
        }
        if (best === undefined || tp[row] > tp[best]) best = row;
      }
    });
    return best;
  }

  // The sweep's row, or undefined if none can give the guarantee.
  const row = (sweep, metric, target, confidence) => (metric === "recall" ? forRecall : forPrecision)(sweep, target, 1 - confidence);

  // The highest target below a refused one, in thousandths, that has a row; 0 if none has.
  function highest(sweep, metric, refused, confidence) {
    const isRefused = (thousandths) => row(sweep, metric, thousandths / 1000, confidence) === undefined;
    return (firstTrue(isRefused, 1, Math.ceil(refused * 1000)) - 1) / 1000;
  }

  return { row, highest };
})();
