// How many cases must I label? For a margin of error, or to show that a rate beats a floor or another model.
(() => {
  const { make, div, amount, capital } = Widgets;
  const { controls, Problem, asTyped, readPercent, counted } = Form;
  // The cases that each metric is a share of.
  const CASES = { recall: "positive cases", precision: "flagged cases", specificity: "negative cases", accuracy: "cases" };

  const fields = {
    expected: Form.numberField("expected", "The value that you expect (%)", "If you have no idea, 50 is the safe choice."),
    margin: Form.numberField("margin", "Margin of error (percentage points)", "For plus or minus 5 points, type 5."),
    floor: Form.numberField("floor", "The floor to beat (%)"),
    rival: Form.numberField("rival", "The other model’s value (%)"),
    disagree: Form.numberField("disagree", "How often they disagree (%)", "The share on which just one is right."),
    power: Form.menu("power", "Power: the chance of showing it", { 0.8: "80%", 0.9: "90%", 0.95: "95%" }),
    share: Form.numberField("share", "Their share of all cases (%)", "Optional."),
  };
  const power = () => Number(controls.power.value);
  const RANDOM = "It allows for a random sample holding more or fewer of the cases than expected.";

  function forMargin(metric, expected, [margin]) {
    return {
      size: (share) => Sizes.forMargin(expected, margin, Form.confidence(), share),
      sample: (rows) => `A random sample of ${rows} would hold about that many.`,
      purpose: `If the ${metric} is near ${asTyped(expected)}, that will measure it to about ${asTyped(margin).slice(0, -1)} percentage point${margin === 0.01 ? "" : "s"} either way, with ${Figures.level()} confidence.`,
      method: "The size comes from the normal formula for a proportion, or from Wilson’s interval where that needs more cases.",
      options: `margin=${margin}`,
    };
  }

  const byChance = (rows) => `A random sample needs ${rows} in all, since it may hold fewer of them than expected.`;

  function requireHigher(metric, expected, other, name) {
    if (expected > other) return;
    throw new Problem(`No sample can show that ${metric} of ${asTyped(expected)} is above ${asTyped(other)}. The value that you expect must be higher than the ${name === "floor" ? "floor" : "other model’s"}.`, "expected", name);
  }

  function forFloor(metric, expected, [floor]) {
    requireHigher(metric, expected, floor, "floor");
    return {
      size: (share) => Sizes.forFloor(expected, floor, power(), Form.confidence(), share),
      sample: byChance,
      purpose: `If the true ${metric} is ${asTyped(expected)}, you then have a chance of at least ${asTyped(power())} that its whole ${Figures.level()} confidence interval lies above ${asTyped(floor)}.`,
      method: `The power is the exact binomial probability that Wilson’s interval clears the floor, and it holds for every larger size too. ${RANDOM}`,
      options: `above=${floor}, power=${power()}`,
    };
  }

  function forRival(metric, expected, [rival, disagree]) {
    requireHigher(metric, expected, rival, "rival");
    const [least, most] = [expected - rival, Math.min(expected + rival, 2 - expected - rival)];
    if (disagree < least - 1e-12 || disagree > most + 1e-12) {
      const [from, to] = [least, most].map((share) => asTyped(Number(share.toFixed(12))));
      throw new Problem(`Models that score ${asTyped(expected)} and ${asTyped(rival)} must disagree on between ${from} and ${to} of the cases. Measure it on a pilot, or type ${to} to be safe.`, "disagree");
    }
    return {
      size: (share) => Sizes.forRival(expected, rival, disagree, power(), Form.confidence(), share),
      sample: byChance,
      purpose: `If the true values are ${asTyped(expected)} and ${asTyped(rival)}, you then have a chance of at least ${asTyped(power())} of showing that the first model has the better ${metric}, with both tested on the same cases.`,
      method: `The power is the exact probability that McNemar’s test finds the better model. ${RANDOM}`,
      options: `above=${rival}, disagree=${disagree}, power=${power()}`,
    };
  }

  // For each goal: how to plan it, its own boxes, what to ask for, and an example.
  const GOALS = {
    margin: { plan: forMargin, boxes: ["margin"], asks: "the margin of error that you can accept", example: { expected: 60, margin: 5, share: 1 } },
    floor: { plan: forFloor, boxes: ["floor"], asks: "the floor that it must beat", example: { expected: 95, floor: 90, share: 10 } },
    rival: { plan: forRival, boxes: ["rival", "disagree"], asks: "the other model’s, with how often the two disagree", example: { expected: 85, rival: 80, disagree: 15 } },
  };

  function showFields(goal, metric) {
    for (const name of ["margin", "floor", "rival", "disagree"]) fields[name].hidden = !GOALS[goal].boxes.includes(name);
    fields.power.hidden = goal === "margin";
    fields.expected.lastChild.hidden = goal !== "margin";
    fields.share.hidden = metric === "accuracy";
    fields.share.firstChild.textContent = controls.share.dataset.title = `${capital(CASES[metric])}, as a share of all cases (%)`;
  }

  function solve() {
    const [goal, metric] = [controls.goal.value, controls.metric.value];
    showFields(goal, metric);
    if (goal === "rival" && metric === "precision") {
      throw new Problem("Two models flag different cases, so this plan does not fit precision. Plan for recall and for specificity, and take the larger sample.", "metric");
    }
    const [expected, targets] = [readPercent("expected", { mayBeAll: true }), GOALS[goal].boxes.map((name) => readPercent(name))];
    const share = (!fields.share.hidden && readPercent("share", { mayBeAll: true })) || 1;
    if (!expected || targets.includes(undefined)) return { sentence: `Type the ${metric} that you expect, and ${GOALS[goal].asks}.` };

    const plan = GOALS[goal].plan(metric, expected, targets);
    const cases = plan.size(1);
    const rows = share < 1 ? plan.size(share) : cases;
    if (!(rows <= 1e15)) {
      const fix = goal === "margin" ? "Choose a wider margin" : `Aim to show a difference that needs fewer than ${amount(Sizes.MOST)} cases`;
      throw new Problem(`That would take more cases than the limit here. ${fix}${share < 1 ? ", and check the share of all cases" : ""}.`, ...GOALS[goal].boxes);
    }
    const sizes = [[capital(CASES[metric]), String(cases)], ...(share < 1 ? [["Cases in a random sample", String(rows)]] : [])];
    return {
      sentence: [`You need ${counted(cases, CASES[metric])}.`, ...(share < 1 ? [plan.sample(counted(rows, "cases"))] : []), plan.purpose].join(" "),
      details: [make("p", Figures.exactly("cases", { value: rows }), plan.method)],
      tables: [{ header: ["Sample size", "Number"], rows: sizes }],
      code: [
        "from fourfold import sample_size",
        "",
        `print(sample_size(${expected}, ${plan.options}${Form.confidenceArgument()}${share < 1 ? `, share_of_rows=${share}` : ""}))`,
      ],
    };
  }

  const choices = div(
    "fields",
    Form.menu("goal", "I want to", { margin: "measure it within a margin", floor: "show that it beats a floor", rival: "show that it beats a model" }),
    Form.menu("metric", "Metric", { recall: "Recall (sensitivity)", precision: "Precision (PPV)", specificity: "Specificity", accuracy: "Accuracy" }),
    ...Object.values(fields),
    Form.confidenceMenu(),
  );
  Form.keepApart("metric", ["share"]);
  Form.mount({ parts: [choices, Form.starters(() => GOALS[controls.goal.value].example)], solve });
})();
