// The answer for one model and a positive class.
globalThis.OneModel = (() => {
  const { make, amount, rounded } = Widgets;
  const CHARTED = ["precision", "recall", "f1", "specificity", "accuracy"];

  const addressOf = (page, settings) => `${page}?${new URLSearchParams({ ...settings, confidence: Form.confidence() })}#form`;

  // The areas under a model's curves, as [metric, found].
  const areas = ({ sweep }) => [
    ["roc_auc", Areas.interval(sweep, Form.confidence())],
    ["average_precision", { value: sweep.average_precision }],
  ];

  function reversal(model) {
    if (!model.sweep || !(areas(model)[0][1].high < 0.5)) return [];
    return [`The scores in ${model.title} look reversed, since their ROC AUC is clearly below the 0.5 of guessing. Check the positive class, and that a higher score points to it.`];
  }

  // Each model's intervals in one chart.
  function chart(models) {
    const measured = (metric) => models.map(({ counts }) => Intervals.measure(counts, metric, Form.confidence()));
    const rows = CHARTED.map((metric) => [Widgets.capital(Figures.title(metric)), ...measured(metric)]);
    return Charts.intervals(`Results with ${Figures.level()} confidence intervals`, rows, models.length > 1 ? models.map(({ title }) => title) : []);
  }

  function curves(models) {
    const guide = `${models.some(({ counts }) => counts) ? "A dot marks the threshold. " : ""}The dotted line is what guessing would give, and AP is the average precision.`;
    return [Charts.curves(models), make("small", {}, guide)];
  }

  function atThreshold({ counts }) {
    const prevalence = Form.readPercent("prevalence");
    const found = Cards.answer(counts, prevalence);
    const matrix = Widgets.matrix((cell) => [`${amount(counts[cell])} ${cell.toUpperCase()}`]);
    const link = addressOf("../reference/calculator.html", { ...counts, ...(prevalence && { prevalence: Form.asTyped(prevalence) }) });
    return { ...found, link, details: [matrix, ...found.details] };
  }

  function answer(cases, model) {
    if (!model.sweep) {
      const found = atThreshold(model);
      return { ...found, details: [...found.details, chart([model])] };
    }
    const found = model.counts ? atThreshold(model) : { details: [], tables: [], uses: [], link: null };
    const overall = areas(model);
    const [auc, ends] = Figures.shown(...overall[0]);
    const ranking = `Over all thresholds, the ROC AUC is ${auc} (${ends}), and the average precision is ${rounded(model.sweep.average_precision, 3)}.`;
    const lines = overall.map(([metric, area]) => [Widgets.capital(Figures.title(metric)), Figures.cell(metric, metric, area)]);
    const method = `The range is a ${Figures.level()} confidence interval (${overall[0][1].method}).`;
    const [metrics = Figures.forCopy([]), ...counts] = found.tables;
    const threshold = model.counts ? [["Threshold", model.cut.text, "", "", ""]] : [];
    return {
      sentence: [...reversal(model), ...(model.counts ? [`${model.cut.sentence} ${found.sentence}`, ranking] : [ranking, model.cut.sentence])].join("\n"),
      details: [...curves([model]), Figures.table("Over all thresholds", ["Area", "Value"], lines), make("small", {}, method), ...found.details],
      tables: [{ ...metrics, rows: [...threshold, ...Figures.forCopy(overall).rows, ...metrics.rows] }, ...counts],
      link: found.link,
      code: ["from fourfold import Sweep", "", ...Python.sweeps(cases, [model]), ...found.uses],
    };
  }

  return { answer, addressOf, areas, reversal, chart, curves };
})();
