// The probability distributions that the statistics need.
globalThis.Distributions = (() => {
  // The point in a range at which a test that starts false turns true.
  function bisect(isPast, low, high) {
    for (let step = 0; step < 54; step++) {
      const middle = (low + high) / 2;
      [low, high] = isPast(middle) ? [low, middle] : [middle, high];
    }
    return (low + high) / 2;
  }

  // The standard normal distribution function, by its power series.
  function normal(z) {
    if (Math.abs(z) > 9) return Number(z > 0);
    let total = 0;
    for (let term = z, odd = 3; total + term !== total; odd += 2) {
      total += term;
      term *= (z * z) / odd;
    }
    return 0.5 + (total * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
  }

  const normalQuantile = (share) => bisect((z) => normal(z) > share, -8, 8);
  const zScore = (confidence) => normalQuantile((1 + confidence) / 2);

  // Stirling's series, which is accurate once x is large.
  function logGamma(x) {
    if (x < 30) return logGamma(x + 1) - Math.log(x);
    const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
    return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
  }

  // The beta distribution function, by its continued fraction, which converges fast below the mean.
  function beta(a, b) {
    const logScale = logGamma(a + b) - logGamma(a) - logGamma(b);
    const below = (p, q, x) => {
      const front = Math.exp(logScale + p * Math.log(x) + q * Math.log1p(-x)) / p;
      let [fraction, upper, lower] = [1, 1, 0];
      for (let step = 1; front && Math.abs(upper * lower - 1) > 1e-14; step++) {
        const m = step >> 1;
        const term = (x * (step % 2 ? -(p + m) * (p + q + m) : m * (q - m))) / ((p + step - 1) * (p + step));
        [upper, lower] = [1 + term / upper, 1 / (1 + term * lower)];
        fraction *= upper * lower;
      }
      return front / fraction;
    };
    return (x) => (x <= 0 ? 0 : x >= 1 ? 1 : x < (a + 1) / (a + b + 2) ? below(a, b, x) : 1 - below(b, a, 1 - x));
  }

  // The probability of at least this many successes.
  const binomialTail = (hits, trials, chance) => (hits <= 0 ? 1 : hits > trials ? 0 : beta(hits, trials - hits + 1)(chance));

  // The probability that Student's t is at least this far from 0. Infinite freedom makes it the normal.
  const twoTails = (t, freedom) => (freedom === Infinity ? Math.max(2 * normal(-Math.abs(t)), 0) : beta(freedom / 2, 0.5)(freedom / (freedom + t * t)));
  const tScore = (confidence, freedom) => bisect((t) => twoTails(t, freedom) < 1 - confidence, 0, 100);

  // The mean at which a Poisson count has this probability of being at least `count`, which is small.
  function poissonMean(count, chance) {
    const fewer = (mean) => Array.from({ length: count }, (_, k) => Math.exp(k * Math.log(mean) - mean - logGamma(k + 1)));
    return bisect((mean) => 1 - Widgets.sum(fewer(mean)) > chance, 0, 10);
  }

  // The probabilities of consecutive outcomes, from the ratio of each one's successor to it.
  function fromRatios(outcomes, ratio) {
    const logs = [0];
    for (let k = 0; k < outcomes - 1; k++) logs.push(logs[k] + Math.log(ratio(k)));
    const top = logs.reduce((a, b) => Math.max(a, b));
    const weights = logs.map((log) => Math.exp(log - top));
    const total = Widgets.sum(weights);
    return weights.map((weight) => weight / total);
  }

  // The first whole number from `start` at which a test that starts false turns true, or else `stop`.
  function firstTrue(isPast, start, stop) {
    while (start < stop) {
      const middle = Math.floor((start + stop) / 2);
      [start, stop] = isPast(middle) ? [start, middle] : [middle + 1, stop];
    }
    return start;
  }

  return { bisect, firstTrue, normal, normalQuantile, zScore, beta, binomialTail, twoTails, tScore, poissonMean, fromRatios };
})();
