// The package's sample sizes.
globalThis.Sizes = (() => {
  const { normal, normalQuantile, zScore, binomialTail, fromRatios, firstTrue } = Distributions;
  const MOST = 1_000_000; // cases that bear on a test, since the search for an exact power grows with them
  const SPREAD = 8; // standard deviations, beyond which a count never falls

  // The larger of what the normal formula and Wilson's interval need, in a sample of which they are this share.
  function forMargin(rate, margin, confidence, share) {
    const variance = rate * (1 - rate);
    const byWilson = variance / 2 - margin ** 2 + Math.hypot(variance / 2, margin * (rate - 0.5));
    const cases = Math.ceil((zScore(confidence) / margin) ** 2 * Math.max(variance, byWilson));
    return Math.ceil(Number((cases / share).toFixed(6)));
  }

  // The fewest successes that put Wilson's interval above the floor.
  const wilsonNeeds = (size, floor, z) => Math.floor(size * floor + z * Math.sqrt(size * floor * (1 - floor))) + 1;

  // The fewest wins that the exact McNemar test finds significant.
  function mcnemarNeeds(size, floor, z) {
    let wins = Math.floor(size * floor + (z * Math.sqrt(size)) / 2);
    while (wins <= size && !(binomialTail(wins, size, floor) < normal(-z))) wins++;
    return wins;
  }

  // The numbers of cases between which the power is reached, from the normal formula.
  function sizesToTry(rate, floor, power, z) {
    const [gap, zPower] = [rate - floor, normalQuantile(power)];
    const needed = z * Math.sqrt(floor * (1 - floor)) + zPower * Math.sqrt(rate * (1 - rate));
    const size = (spare) => Math.floor(((needed + Math.sqrt(needed ** 2 + 4 * gap * spare)) / 2 / gap) ** 2);
    const slack = 2 + zPower ** 2 / 3; // successes, by which rounding and skew can move the answer
    return [needed ** 2 < 4 * gap * slack ? 0 : size(-slack), size(slack) + 1];
  }

  // The mean of `powerOf`, over how many of the cases a random sample of these rows may hold.
  function meanPower(rows, share, powerOf) {
    const spread = SPREAD * (Math.sqrt(rows * share * (1 - share)) + 1);
    const [least, most] = [Math.max(Math.floor(rows * share - spread), 0), Math.min(Math.floor(rows * share + spread), rows)];
    const chances = fromRatios(most - least + 1, (k) => (((rows - least - k) / (least + k + 1)) * share) / (1 - share));
    return Widgets.sum(chances.map((chance, k) => chance * powerOf(least + k)));
  }

  // One more than the last size whose exact power falls short, or Infinity past the limit.
  function forPower(rate, floor, power, confidence, share, needs) {
    const z = zScore(confidence);
    let [first, last] = sizesToTry(rate, floor, power, z);
    if (last > MOST || last / share > 1e15) return Infinity;
    const reach = share < 1 ? 2 * SPREAD * (Math.floor(Math.sqrt(last)) + SPREAD) : 0;
    [first, last] = [Math.max(first - reach, 0), last + reach];
    const powers = Array.from({ length: last - first + 1 }, (_, i) => binomialTail(needs(first + i, floor, z), first + i, rate));
    if (share === 1) return first + Math.max(powers.findLastIndex((found) => found < power), 0) + 1;

    // The least power of any larger number of cases only rises, so it can be searched by halving.
    const least = [...powers];
    for (let i = least.length - 2; i >= 0; i--) least[i] = Math.min(least[i], least[i + 1]);
    const reaches = (bySize) => (rows) => meanPower(rows, share, (size) => bySize[Math.min(size, last) - first] ?? 0) >= power;
    let enough = firstTrue(reaches(least), Math.floor(first / share), Math.floor(last / share));
    // The true power is higher, and varies little over a fraction of a standard deviation.
    const step = Math.max(Math.floor(Math.sqrt(enough * share * (1 - share)) / share / 4), 1);
    while (enough > step && reaches(powers)(enough - step)) enough -= step;
    return firstTrue(reaches(powers), Math.max(enough - step, 0) + 1, enough);
  }

  const forFloor = (rate, floor, power, confidence, share) => forPower(rate, floor, power, confidence, share, wilsonNeeds);

  // McNemar's test asks whether the better model wins more than half of the disagreements.
  function forRival(better, worse, disagree, power, confidence, share) {
    const differing = Math.max(disagree, better - worse);
    return forPower(Math.min((1 + (better - worse) / differing) / 2, 1), 0.5, power, confidence, share * differing, mcnemarNeeds);
  }

  return { MOST, forMargin, forFloor, forRival };
})();
