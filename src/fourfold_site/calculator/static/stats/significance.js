// The package's tests of a difference. Each gives the first value minus the second, its interval, and a p-value.
globalThis.Significance = (() => {
  const { value, sum, clamp } = Widgets;
  const { bisect, normal, normalQuantile, zScore, beta, binomialTail, twoTails, tScore, fromRatios } = Distributions;

  function wald(gap, variance, freedom, method, confidence) {
    const error = Math.sqrt(variance);
    const [low, high] = [-1, 1].map((side) => clamp(gap + side * tScore(confidence, freedom) * error, -1, 1));
    return { value: gap, low, high, p: error ? twoTails(gap / error, freedom) : Number(!gap), method, intervalMethod: method };
  }

  // The variance of a few disagreements that each have this effect, if the one that was seen is less.
  function atLeast(variance, effect, method) {
    const least = METHODS.LEAST_DISAGREEMENTS * effect ** 2;
    return least > variance ? [least, method + METHODS.LEAST_VARIANCE] : [variance, method];
  }

  // With the p-value of an exact test. Where the interval would contradict it, the end nearer zero follows from it.
  function overruled(found, exactP, method, confidence) {
    const p = Math.abs(found.value) > 1e-15 ? exactP : 1;
    if (p < 1 - confidence !== (found.low <= 0 && found.high >= 0)) return { ...found, p, method };
    const near = found.value * Math.max(1 - zScore(confidence) / Math.abs(normalQuantile(p / 2)), -1);
    return { ...found, [found.value > 0 ? "low" : "high"]: near, p, method, intervalMethod: found.intervalMethod + METHODS.TEST_BASED };
  }

  function fisher(a, notA, b, notB) {
    // Whichever margin is smallest, its cases fall in one of a few ways.
    const tables = [[a, notA, b, notB], [b, notB, a, notA], [a, b, notA, notB], [notA, notB, a, b]];
    const [[seen, unseen, restOfFirst, restOfSecond]] = tables.sort((x, y) => x[0] + x[1] - y[0] - y[1]);
    const [cases, first, second] = [seen + unseen, seen + restOfFirst, unseen + restOfSecond];
    const chances = fromRatios(cases + 1, (k) => (((cases - k) / (k + 1)) * (first - k)) / (second - cases + k + 1));
    return Math.min(1, sum(chances.filter((chance) => chance <= chances[seen] * (1 + 1e-7))));
  }

  // Two shares of different cases, each as [hits, trials].
  function difference(first, second, confidence) {
    const [a, b] = [first, second].map(([hits, trials]) => hits / trials);
    function ends(z) {
      const [[lowA, highA], [lowB, highB]] = [first, second].map((share) => Intervals.wilson(...share, z));
      return [a - b - Math.hypot(a - lowA, highB - b), a - b + Math.hypot(highA - a, b - lowB)];
    }
    const includesZero = (z) => ends(z)[0] <= 0 && ends(z)[1] >= 0;
    const [low, high] = ends(zScore(confidence));
    const p = 2 * normal(-bisect(includesZero, 1e-9, 7));
    const found = { a, b, value: a - b, low, high, p, method: METHODS.NEWCOMBE, intervalMethod: METHODS.NEWCOMBE };
    const [hits, cases] = [first[0] + second[0], first[1] + second[1]];
    const leastExpected = (Math.min(first[1], second[1]) * Math.min(hits, cases - hits)) / cases;
    if (leastExpected >= METHODS.ENOUGH_FOR_A_CELL) return found;
    return overruled(found, fisher(first[0], first[1] - first[0], second[0], second[1] - second[0]), METHODS.FISHER, confidence);
  }

  // The lower end of Fay and Lumbard's interval, which matches the exact McNemar test.
  function meldedLow(wins, losses, cases, tail) {
    const discordant = wins + losses;
    const isAhead = binomialTail(wins, discordant, 0.5) < tail;
    const spread = isAhead ? beta(discordant, cases - discordant + 1) : beta(discordant + 1, Math.max(cases - discordant, 1));
    const discordantShare = (level) => (isAhead || discordant < cases ? bisect((x) => spread(x) > level, 0, 1) : 1);
    if (!wins) return -discordantShare(1 - tail);
    const scores = Array.from({ length: 241 }, (_, i) => (i - 120) / 20);
    const [shares, density] = [scores.map((z) => discordantShare(normal(z))), scores.map((z) => Math.exp((-z * z) / 2))];
    const won = beta(wins, losses + 1);
    const chanceBelow = (gap) => sum(shares.map((size, i) => density[i] * won((1 + gap / size) / 2))) / sum(density);
    return bisect((gap) => chanceBelow(gap) > tail, isAhead ? 0 : -1, isAhead ? 1 : 0);
  }

  const mcnemarP = (onlyA, onlyB) => Math.min(1, 2 * binomialTail(Math.max(onlyA, onlyB), onlyA + onlyB, 0.5));

  function mcnemar(outcomes, confidence) {
    const [[both, onlyA, onlyB], cases, tail] = [outcomes, sum(outcomes), (1 - confidence) / 2];
    return {
      ...{ a: (both + onlyA) / cases, b: (both + onlyB) / cases, value: (onlyA - onlyB) / cases, p: mcnemarP(onlyA, onlyB) },
      low: meldedLow(onlyA, onlyB, cases, tail),
      high: -meldedLow(onlyB, onlyA, cases, tail),
      ...{ method: METHODS.MCNEMAR, intervalMethod: METHODS.FAY_LUMBARD },
    };
  }

  // The two models' counts, from the four outcomes of the positive cases followed by those of the negative ones.
  const countsOf = (n) =>
    [[1, 2], [2, 1]].map(([own, other]) => ({ tp: n[0] + n[own], fn: n[other] + n[3], tn: n[4] + n[4 + own], fp: n[4 + other] + n[7] }));

  // The share of all ways to swap the two models' predictions that gives a larger difference. A tie counts half.
  function permutation(gapOf, n) {
    const halves = (cases) => fromRatios(cases + 1, (k) => (cases - k) / (k + 1));
    const [ofPositives, ofNegatives] = [n[1] + n[2], n[5] + n[6]];
    const chances = halves(ofPositives).flatMap((first, i) =>
      halves(ofNegatives).map((second, j) => {
        const gap = gapOf([n[0], i, ofPositives - i, n[3], n[4], j, ofNegatives - j, n[7]]);
        const reaches = (slack) => !(Math.abs(gap) < Math.abs(gapOf(n)) * (1 + slack)); // no value at all counts as larger
        return (first * second * (reaches(-1e-9) + reaches(1e-9))) / 2;
      }),
    );
    return Math.min(1, sum(chances));
  }

  // For precision and F1, whose cases depend on the predictions. For few disagreements, the permutation test decides.
  function jackknife(metric, n, confidence) {
    const valuesOf = (outcomes) => countsOf(outcomes).map((counts) => value(counts, metric));
    const gapOf = (outcomes) => valuesOf(outcomes).reduce((first, second) => first - second);
    const [a, b] = valuesOf(n);
    if (Number.isNaN(a - b)) return { a, b, value: NaN };

    // A case without which there is no value at all could be wholly responsible for it.
    const change = (now, before) => (Number.isNaN(now) ? 1 : now - before);
    const kinds = n.flatMap((cases, i) => {
      const bearsOn = countsOf(n.map((_, j) => Number(i === j))).some((counts) => METRICS[metric].fraction(counts)[1] > 0);
      const [withoutA, withoutB] = valuesOf(n.with(i, cases - 1));
      return cases && bearsOn ? [{ cases, change: change(withoutA, a) - change(withoutB, b) }] : [];
    });
    const total = (of) => sum(kinds.map((kind) => kind.cases * of(kind.change)));
    const cases = total(() => 1);
    const mean = total((x) => x) / cases;
    const [variance, method] = [(total((x) => (x - mean) ** 2) * (cases - 1)) / cases, METHODS.PAIRED_JACKKNIFE];
    if (n[1] + n[2] + n[5] + n[6] >= METHODS.ENOUGH_DISAGREEMENTS) return { a, b, ...wald(a - b, variance, Infinity, method, confidence) };

    const [first, second] = countsOf(n);
    const middle = Object.fromEntries(Widgets.CELLS.map((cell) => [cell, (first[cell] + second[cell]) / 2]));
    const slope = (cell) => (value({ ...middle, [cell]: middle[cell] + 1e-4 }, metric) - value(middle, metric)) / 1e-4;
    const [least, named] = atLeast(variance, Math.max(Math.abs(slope("tp") - slope("fn")), Math.abs(slope("fp"))), method);
    return { a, b, ...overruled(wald(a - b, least, Infinity, named, confidence), permutation(gapOf, n), METHODS.PERMUTATION, confidence) };
  }

  // Two models on the same cases. Each class has four counts: both right, only A, only B, and neither.
  function paired(metric, positives, negatives, confidence) {
    const shared = { accuracy: positives.map((count, i) => count + negatives[i]), recall: positives, specificity: negatives }[metric];
    if (!shared) return jackknife(metric, [...positives, ...negatives], confidence);
    return sum(shared) ? mcnemar(shared, confidence) : { value: NaN };
  }

  return { wald, atLeast, overruled, difference, mcnemarP, paired };
})();
