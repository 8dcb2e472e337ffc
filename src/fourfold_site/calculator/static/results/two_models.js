// The answer for two models on the same cases, with a positive class.
globalThis.TwoModels = (() => {
  const { CELLS, make, amount, capital } = Widgets;
  const { title, level } = Figures;
  const TESTED = ["f1", "precision", "recall", "specificity", "accuracy"];

  const areaTest = Form.remembered(Areas.compare);

  // How many of the chosen cases have each of Verdict.OUTCOMES.
  function outcomes(cases, [a, b], isChosen = () => true) {
    const counts = [0, 0, 0, 0];
    cases.times.forEach((times, row) => {
      if (isChosen(row)) counts[2 * !a.isRight(row) + !b.isRight(row)] += times;
    });
    return counts;
  }

  const linkTo = (metric, prefixed) => {
    const counts = Object.entries(prefixed).flatMap(([prefix, four]) => Verdict.OUTCOMES.map((outcome, i) => [prefix + outcome, four[i]]));
    return OneModel.addressOf("compare.html", { metric, ...Object.fromEntries(counts) });
  };

  // The table of tests, each of which is [metric, found], and a note on their methods.
  function testTable(tests, models) {
    const lines = tests.map(([metric, found]) => {
      const show = (number) => Verdict.show(metric, found, number).replace("-", "−");
      const gap = (number) => show(number).replace("%", "");
      const side = (value, i) => make("td", {}, ...(Verdict.winner(found) === i ? [make("b", {}, show(value)), make("small", {}, "better")] : [show(value)]));
      const range = [`${gap(found.low)} to ${gap(found.high)}`, Verdict.pText(found.p)].map((text) => make("small", {}, text));
      return [capital(title(metric)), ...[found.a, found.b].map(side), make("td", Figures.exactly(`difference.${metric}`, found), gap(found.value), ...range)];
    });
    const methods = [...new Set(tests.map(([, { method }]) => method))].map((method) => {
      const metrics = tests.filter(([, found]) => found.method === method).map(([metric]) => title(metric));
      return `${method} for ${Form.listing(metrics)}`;
    });
    const caution = tests.length > 1 ? " Each further test is another opportunity for a chance result, so judge by the metric that matters most to you." : "";
    return [
      Figures.table("Paired tests", ["Metric", ...models.map((model) => capital(model.title)), "Difference"], lines),
      make("small", {}, `The difference is the first model’s value minus the second’s, with its ${level()} confidence interval. “Better” means significantly better. Tests: ${methods.join("; ")}.${caution}`),
    ];
  }

  // Everything about each model by itself, on the screen and for the clipboard.
  function sideBySide(models) {
    const results = models.map((model) => new Map([
      ...(model.sweep ? OneModel.areas(model) : []),
      ...(model.counts ? Cards.METRIC_NAMES.map((metric) => [metric, Intervals.measure(model.counts, metric, Form.confidence())]) : []),
    ]));
    const metrics = [...new Set(results.flatMap((found) => [...found.keys()]))];
    const cells = (metric) => results.map((found, i) => (found.has(metric) ? Figures.cell(`${"ab"[i]}.${metric}`, metric, found.get(metric)) : ""));
    const plain = (show) => [
      ["Threshold", ...models.map(({ cut }) => cut?.text ?? "")],
      ...CELLS.map((cell) => [capital(Cards.CELL_NAMES[cell]), ...models.map(({ counts }) => (counts ? show(counts[cell]) : ""))]),
    ].filter(([, ...values]) => values.some(Boolean));
    const names = models.map((model) => capital(model.title));
    const lines = [...plain(amount), ...metrics.map((metric) => [capital(title(metric)), ...cells(metric)])];
    return {
      element: Figures.table(`Each model, with ${level()} confidence intervals`, ["Metric", ...names], lines),
      tables: [
        ...(plain(String).length ? [{ header: ["Model", ...names], rows: plain(String) }] : []),
        ...results.flatMap((found, i) => (found.size ? [Figures.forCopy([...found], names[i])] : [])),
      ],
    };
  }

  function answer(cases, models, judgedBy) {
    const isReal = (row) => cases.actual[row] === cases.positive;
    const [haveScores, haveCounts] = ["sweep", "counts"].map((part) => models.every((model) => model[part]));
    const [positives, negatives] = haveCounts ? [isReal, (row) => !isReal(row)].map((test) => outcomes(cases, models, test)) : [];
    const tests = [
      ...(haveScores ? [["roc_auc", areaTest(cases, models[0].sweep, models[1].sweep, Form.confidence())]] : []),
      ...(haveCounts ? TESTED.map((metric) => [metric, Significance.paired(metric, positives, negatives, Form.confidence())]) : []),
    ].filter(([, found]) => !Number.isNaN(found.value));
    const names = models.map((model) => model.title);
    const judged = tests.find(([metric]) => metric === judgedBy);
    const noVerdict = haveCounts ? `A model that flags nothing has no ${title(judgedBy)}, so judge by another metric.` : "";
    const cuts = new Set(models.flatMap(({ cut }) => (cut ? [cut.sentence] : [])));
    const scored = models.filter(({ sweep }) => sweep);
    const each = sideBySide(models);
    const rows = haveCounts ? Verdict.rows([{ truth: 1, counts: positives }, { truth: 0, counts: negatives }]) : [];
    return {
      sentence: [...models.flatMap(OneModel.reversal), judged ? Verdict.explain(...judged, names) : noVerdict, [...cuts].join(" ")].filter(Boolean).join("\n"),
      details: [...(tests.length ? testTable(tests, models) : []), ...(scored.length ? OneModel.curves(scored) : [OneModel.chart(models)]), each.element],
      tables: [...(tests.length ? [Verdict.forCopy(tests, names)] : []), ...each.tables],
      link: haveCounts ? linkTo(TESTED.includes(judgedBy) ? judgedBy : "f1", { positive_: positives, negative_: negatives }) : null,
      code: [
        `from fourfold import ${scored.length ? "Sweep, " : ""}compare`,
        "",
        ...Python.sweeps(cases, models),
        ...rows,
        "results = [",
        ...tests.map(([metric]) => `    ${metric === "roc_auc" ? Python.areaTest(cases) : Verdict.call(metric)},`),
        "]",
        'print(*results, sep="\\n\\n")',
      ],
    };
  }

  return { answer, outcomes, linkTo, testTable };
})();
