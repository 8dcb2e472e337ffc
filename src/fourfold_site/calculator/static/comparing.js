// Is B better than A? On the same cases, or on different ones.
(() => {
  const { make, div, amount, sum } = Widgets;
  const { controls, Problem, readCount, counted } = Form;
  const { OUTCOMES } = Verdict;
  const MOST_PAIRED = 10_000_000;
  const TITLES = ["Both right", "Only A right", "Only B right", "Both wrong"];
  // Each kind of case has its own boxes, so that changing the metric never renames a count.
  const CASES = {
    all: { title: "All cases", prefix: "", truth: 1 },
    positives: { title: "The positive cases", prefix: "positive_", truth: 1 },
    negatives: { title: "The negative cases", prefix: "negative_", truth: 0 },
  };
  // For each metric: the cases that a paired test needs, what it is a share of, and the cells of a right and a wrong answer.
  const KINDS = {
    accuracy: { paired: ["all"], of: "all cases", right: "tp", wrong: "fn" },
    recall: { paired: ["positives"], of: "the positive cases", right: "tp", wrong: "fn" },
    specificity: { paired: ["negatives"], of: "the negative cases", right: "tn", wrong: "fp" },
    precision: { paired: ["positives", "negatives"], of: "the flagged cases", right: "tp", wrong: "fp" },
    f1: { paired: ["positives", "negatives"] },
  };
  const SEPARATE = { a_right: "A: number right", a_cases: "A: out of", b_right: "B: number right", b_cases: "B: out of" };

  const namesOf = (kind) => OUTCOMES.map((outcome) => CASES[kind].prefix + outcome);
  const boxes = (titles) => div("fields two", ...titles.map(([name, title]) => Form.numberField(name, title, "", "numeric")));
  const group = (kind) => make("fieldset", {}, make("legend", {}, CASES[kind].title), boxes(namesOf(kind).map((name, i) => [name, TITLES[i]])));
  const groups = Object.fromEntries(Object.keys(CASES).map((kind) => [kind, group(kind)]));
  const [separate, instruction] = [boxes(Object.entries(SEPARATE)), make("p", { class: "instruction" })];

  // The counts of all cases follow from those of the two classes, unless some have been typed.
  function readPaired(kind) {
    const typed = namesOf(kind).map((name) => readCount(name, MOST_PAIRED));
    if (kind !== "all") return typed;
    const [positives, negatives] = ["positives", "negatives"].map((part) => namesOf(part).map((name) => Widgets.readNumber(controls[name].value)));
    const isTyped = typed.some((count) => count !== undefined);
    const added = positives.map((count, i) => (!isTyped && Number.isInteger(count + negatives[i]) ? count + negatives[i] : undefined));
    namesOf(kind).forEach((name, i) => (controls[name].placeholder = added[i] === undefined ? "" : amount(added[i])));
    return isTyped ? typed : added;
  }

  function fromDisagreements(metric, onlyA, onlyB, truth) {
    if (!(onlyA + onlyB)) return { sentence: `The two models never disagree, so their ${metric} is the same on these cases.` };
    const p = Significance.mcnemarP(onlyA, onlyB);
    const isSignificant = p < 1 - Form.confidence();
    const verdict = isSignificant ? `${onlyA > onlyB ? "A" : "B"} has the better ${metric}.` : `These cases cannot show which has the better ${metric}.`;
    const method = "exact McNemar test";
    const note = `This is the ${method}. To see how large the difference is, add the cases that both models get right and that both get wrong.`;
    return {
      sentence: `${verdict} The models disagree on ${counted(onlyA + onlyB, "cases")}, and B is right on ${amount(onlyB)} of them. That is ${isSignificant ? "" : "not "}statistically significant (${Verdict.pText(p)}).`,
      details: [make("p", Figures.exactly("difference", { p, method }), note)],
      tables: [{ header: ["Only A right", "Only B right", "p-value", "Test"], rows: [[`${onlyA}`, `${onlyB}`, Verdict.pText(p), method]] }],
      code: ["from fourfold import compare", "", ...Verdict.rows([{ truth, counts: [0, onlyA, onlyB, 0] }]), `result = ${Verdict.call(metric)}`, "print(result.p_value)"],
    };
  }

  function onSameCases(metric) {
    const kinds = KINDS[metric].paired;
    const classes = kinds.map((kind) => ({ truth: CASES[kind].truth, counts: readPaired(kind) }));
    const counts = classes.flatMap((each) => each.counts);
    if (counts.includes(undefined)) {
      if (kinds.length > 1) return { sentence: "Fill in all eight boxes. Type 0 where there are no cases, because an empty box means that the count is unknown." };
      if (counts[1] === undefined || counts[2] === undefined) {
        return { sentence: "Type the numbers of cases that only A and only B get right, which are enough for a verdict. The other two boxes add the size of the difference." };
      }
      return fromDisagreements(metric, counts[1], counts[2], classes[0].truth);
    }
    const names = kinds.flatMap(namesOf);
    if (!sum(counts) || sum(counts) > MOST_PAIRED) throw new Problem(`The counts must add up to at least 1 case, and at most ${amount(MOST_PAIRED)}.`, ...names);
    const ofClass = (wanted) => classes.find(({ truth }) => truth === wanted)?.counts ?? [0, 0, 0, 0];
    const found = Significance.paired(metric, ofClass(1), ofClass(0), Form.confidence());
    if (Number.isNaN(found.value)) {
      throw new Problem(`${Number.isNaN(found.a) ? "A" : "B"} flags nothing, so its ${Figures.title(metric)} has no value. Compare another metric.`, ...names);
    }
    const disagreements = sum(classes.map((each) => each.counts[1] + each.counts[2]));
    const note = ` The evidence comes from the cases on which the models disagree, of which there ${disagreements === 1 ? "is" : "are"} ${amount(disagreements)}.`;
    return explain(metric, found, note, ["from fourfold import compare", "", ...Verdict.rows(classes), `result = ${Verdict.call(metric)}`]);
  }

  function onDifferentCases(metric) {
    if (metric === "f1") throw new Problem("F1 is no share of cases, so it cannot be typed as one. Compare the precision and the recall, or use the package’s difference function.", "metric");
    const counts = Object.keys(SEPARATE).map((name) => readCount(name));
    if (counts.includes(undefined)) return { sentence: "Fill in all four boxes. Type 0 where there are no cases, because an empty box means that the count is unknown." };
    const sides = { a: counts.slice(0, 2), b: counts.slice(2) };
    const lines = Object.entries(sides).map(([side, [right, cases]]) => {
      if (!cases || right > cases) {
        throw new Problem(`${side.toUpperCase()} cannot have ${amount(right)} right out of ${amount(cases)}. “Out of” counts the right and the wrong answers together, and must be at least 1.`, `${side}_right`, `${side}_cases`);
      }
      const cells = { tp: 0, fp: 0, fn: 0, tn: 0, [KINDS[metric].right]: right, [KINDS[metric].wrong]: cases - right };
      return `${side} = Counts(${Object.entries(cells).map((entry) => entry.join("=")).join(", ")})`;
    });
    return explain(metric, Significance.difference(sides.a, sides.b, Form.confidence()), "", [
      "from fourfold import Counts, difference",
      "",
      "# Two cells hold the right and the wrong answers. The others play no part.",
      ...lines,
      `result = difference(a, b, metric="${metric}"${Form.confidenceArgument()})`,
    ]);
  }

  function explain(metric, found, note, code) {
    const range = `The range is a ${Figures.level()} confidence interval${Figures.isShare(metric) ? ", in percentage points" : ""} (${found.intervalMethod}).`;
    return {
      sentence: Verdict.explain(metric, found, ["A", "B"]),
      details: [make("p", Figures.exactly("difference", found), `Test: ${found.method}. ${range}${note}`)],
      tables: [Verdict.forCopy([[metric, found]], ["A", "B"])],
      code: [...code, "print(result)"],
    };
  }

  function solve() {
    const [isPaired, metric] = [controls.cases.value === "same", controls.metric.value];
    for (const [kind, element] of Object.entries(groups)) element.hidden = !(isPaired && KINDS[metric].paired.includes(kind));
    separate.hidden = isPaired || metric === "f1";
    instruction.hidden = !isPaired && separate.hidden;
    instruction.textContent = isPaired ? "Sort the cases by which model got them right." : `For each result, count ${KINDS[metric].of}, and how many of them were right.`;
    return (isPaired ? onSameCases : onDifferentCases)(metric);
  }

  // In a link, counts with no prefix are of the cases that its own metric is a share of.
  function fromAddress() {
    const address = new URLSearchParams(location.search);
    const [kind, other] = KINDS[address.get("metric")]?.paired ?? ["all"];
    if (other || namesOf(kind).some((name) => address.has(name))) return address;
    return [...address].map(([name, typed]) => [OUTCOMES.includes(name) ? CASES[kind].prefix + name : name, typed]);
  }

  const choices = div(
    "fields",
    Form.menu("cases", "A and B were tested on", { same: "the same cases", different: "different cases" }),
    Form.menu("metric", "Metric", { accuracy: "Accuracy", recall: "Recall (sensitivity)", specificity: "Specificity", precision: "Precision (PPV)", f1: "F1" }),
    Form.confidenceMenu(),
  );
  Form.keepApart("metric", Object.keys(SEPARATE));
  const EXAMPLE = { all: [120, 6, 16, 19], positives: [120, 6, 16, 19], negatives: [790, 14, 21, 14] };
  function example() {
    if (controls.cases.value !== "same") return { a_right: 48, a_cases: 80, b_right: 56, b_cases: 70 };
    return Object.fromEntries(KINDS[controls.metric.value].paired.flatMap((kind) => namesOf(kind).map((name, i) => [name, EXAMPLE[kind][i]])));
  }
  Form.mount({ parts: [choices, instruction, ...Object.values(groups), separate, Form.starters(example)], solve, start: fromAddress() });
})();
