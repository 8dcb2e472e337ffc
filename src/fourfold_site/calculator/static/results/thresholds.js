// Chooses each model's threshold: as typed, for a target, for the lowest cost, or for the highest F1.
globalThis.Thresholds = (() => {
  const { capital } = Widgets;
  const { controls, Problem, asTyped, quoted } = Form;
  const BOXES = ["threshold", "threshold_b"];
  const GOALS = { typed: "typing it", precision: "a target precision", recall: "a target recall", cost: "the costs of mistakes", f1: "the highest F1" };
  const fields = {
    goal: Form.menu("goal", "Choose the threshold by", GOALS),
    threshold: Form.numberField("threshold", "Threshold", "", "text"), // a phone's decimal keypad has no minus sign
    threshold_b: Form.numberField("threshold_b", "Threshold", "", "text"),
    target: Form.numberField("target", "Target (%)"),
    cost_fp: Form.numberField("cost_fp", "Cost of a false alarm"),
    cost_fn: Form.numberField("cost_fn", "Cost of a miss"),
  };

  const written = (model, score) => (model.isPercent ? asTyped(score) : String(score));

  function retitle(name, title) {
    fields[name].firstChild.textContent = controls[name].dataset.title = title;
  }

  function showFields(models) {
    const boxes = models.flatMap(({ sweep }, i) => (sweep ? [BOXES[i]] : []));
    const goal = controls.goal.value;
    const shown = ["goal", ...({ typed: boxes, cost: ["cost_fp", "cost_fn"], f1: [] }[goal] ?? ["target"])];
    for (const [name, field] of Object.entries(fields)) field.hidden = !(boxes.length && shown.includes(name));
    models.forEach(({ title }, i) => retitle(BOXES[i], models.length > 1 ? `Threshold for ${title}` : "Flag scores of at least"));
    retitle("target", `Target ${goal} (%)`);
  }

  function asTypedIn(name, model, answers) {
    const { thresholds, reachable } = model.sweep;
    const [lowest, highest] = [thresholds[reachable - 1], thresholds[1]];
    const isInside = (score) => score >= lowest && score <= highest;
    controls[name].placeholder = lowest >= 0 && highest <= 1 && isInside(0.5) ? written(model, 0.5) : "";
    const typed = controls[name].value.trim() || controls[name].placeholder;
    const range = `The scores in ${model.title} run from ${written(model, lowest)} to ${written(model, highest)}`;
    if (!typed) return { reason: `${range}. Choose a threshold to get precision and recall.` };
    const threshold = Numbers.read(typed, model.isGrouped);
    if (!Number.isFinite(threshold)) throw new Problem(`The threshold must be a number, such as 0.5, and not ${quoted(typed)}.`, name);
    if (isInside(threshold) || answers.get(name) === typed) return { threshold, code: () => String(threshold) };

    // The likeliest slip is a percentage for a share, or the reverse.
    const rescaled = [Numbers.read(`${typed}%`), Numbers.read(typed.replace(/\s?%/, "")), Number((100 * threshold).toPrecision(14))].find(isInside);
    const use = (score) => () => (controls[name].value = written(model, score));
    const middle = thresholds[Math.ceil(reachable / 2)];
    const choices = [
      rescaled === undefined ? [`Use ${written(model, middle)}, from the middle`, use(middle)] : [`Use ${written(model, rescaled)}`, use(rescaled)],
      [`Keep ${typed}`, () => answers.set(name, typed)],
    ];
    throw new Form.Question(`${range}, so a threshold of ${typed} flags ${threshold > highest ? "nothing" : "every scored case"}. Is that what you meant?`, choices, name);
  }

  function forTarget(metric, { sweep, title }) {
    const target = Form.readPercent("target");
    if (!target) return { reason: `Type the ${metric} that you need, to get a threshold.` };
    const goal = `a true ${metric} of at least ${asTyped(target)}, with ${Figures.level()} confidence`;
    const row = Guarantees.row(sweep, metric, target, Form.confidence());
    if (row !== undefined) {
      return { threshold: sweep.thresholds[row], goal: `guarantees ${goal}`, code: (of) => `${of}.for_${metric}(${target}${Form.confidenceArgument()}).threshold` };
    }
    const most = Guarantees.highest(sweep, metric, target, Form.confidence());
    const advice = most ? `The most that these cases can guarantee for it is ${asTyped(most)}. Ask for that, or label more cases.` : "Label more cases.";
    return { reason: `No threshold for ${title} can guarantee ${goal}. ${advice}` };
  }

  function readCost(name) {
    const typed = controls[name].value.trim();
    const cost = Widgets.readNumber(typed);
    if (typed && !(cost > 0 && cost < 1e15)) throw new Problem(`“${controls[name].dataset.title}” must be a number above 0, and not ${quoted(typed)}.`, name);
    return cost;
  }

  function forCosts({ sweep }) {
    const [fp, fn] = ["cost_fp", "cost_fn"].map(readCost);
    if (!fp || !fn) return { reason: "Type what each kind of mistake costs, in any unit, to get a threshold." };
    const cost = (counts) => fp * counts.fp + fn * counts.fn;
    const row = Sweep.best(sweep, (counts) => -cost(counts));
    const total = Widgets.amount(Number(cost(Sweep.countsAt(sweep, row)).toPrecision(12)));
    return { threshold: sweep.thresholds[row], goal: `has the lowest cost on these cases, ${total}`, code: (of) => `${of}.cheapest(fp=${fp}, fn=${fn}).threshold` };
  }

  function forF1({ sweep }) {
    const row = Sweep.best(sweep, (counts) => Widgets.value(counts, "f1"));
    return { threshold: sweep.thresholds[row], goal: "has the highest F1 on these cases", code: (of) => `${of}.best_f1().threshold` };
  }

  // For the model in this position: its `threshold`, a `sentence`, and `code` that finds it from a sweep's name.
  // If there is no threshold, the sentence says why. `isFitted` says that these same cases chose it.
  function choose(model, position, answers) {
    const goal = controls.goal.value;
    const byGoal = { typed: () => asTypedIn(BOXES[position], model, answers), cost: () => forCosts(model), f1: () => forF1(model) };
    const found = byGoal[goal]?.() ?? forTarget(goal, model);
    if (found.reason) return { sentence: found.reason };
    const flags = found.threshold === Infinity ? `flagging nothing in ${model.title}` : `flagging scores of at least ${written(model, found.threshold)} in ${model.title}`;
    return {
      ...found,
      text: found.threshold === Infinity ? "none flagged" : written(model, found.threshold),
      sentence: found.goal ? `${capital(flags)} ${found.goal}.` : `Scores of at least ${written(model, found.threshold)} in ${model.title} are flagged.`,
      isFitted: Boolean(found.goal),
    };
  }

  // A threshold belongs to one column's scale, so it must not outlive that column.
  function forget() {
    for (const name of BOXES) controls[name].value = "";
  }

  return { fields: Object.values(fields), showFields, choose, forget };
})();
