// How good is my model, from a table? This joins the reading of the table to its results. Nothing enters the address.
(() => {
  const { make, div, amount } = Widgets;
  const { controls, quoted, counted, remembered } = Form;
  const SMALL_EDIT = 40; // characters
  const OPTIMISM = "The threshold was chosen on these same cases, so the figures below are optimistic. Confirm them on other cases.";
  const UNKEPT = "This browser could not keep the table, so reloading the page will lose it.";
  const JUDGES = { "": "", f1: "F1", precision: "Precision (PPV)", recall: "Recall (sensitivity)", specificity: "Specificity", accuracy: "Accuracy" };

  const fields = { metric: Form.menu("metric", "Judge the two models by", JUDGES), prevalence: Cards.prevalenceField(), confidence: Form.confidenceMenu() };
  const notes = make("ul", { class: "notes" });
  const saved = Memory.recall("choices");
  const answers = new Map(saved?.answers);
  let [source, isKept, scale] = [Memory.recall("table") ?? "", true, saved?.scale];

  // Whether the reader has only corrected or added a row, so that the earlier answers still hold.
  function isSmallEdit(before, after) {
    if (typeof before !== "string" || typeof after !== "string") return false;
    const shorter = Math.min(before.length, after.length);
    let [start, end] = [0, 0];
    while (start < shorter && before[start] === after[start]) start++;
    while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
    return before.slice(0, start).includes("\n") && Math.max(before.length, after.length) - start - end <= SMALL_EDIT;
  }

  function followSource() {
    if (Source.current() === source) return;
    if (!isSmallEdit(source, Source.current())) {
      answers.clear();
      Thresholds.forget();
    }
    source = Source.current();
    isKept = Memory.keep("table", source.isLoading ? "" : source);
  }

  // The second argument stands for the answers, so that the table is read again only when they change.
  const read = remembered((table, _) => Cases.read(table, answers));
  const sweepsOf = remembered((cases) => cases.models.map(({ scores }) => scores && Sweep.of(cases, scores)));

  // A model with its threshold and, if it flags cases, `isRight` for each row and its four `counts`.
  function applied(cases, model, position) {
    const { actual, positive, times } = cases;
    if (positive < 0) return { ...model, isRight: (row) => model.predicted[row] === actual[row] };
    const cut = model.sweep && Thresholds.choose(model, position, answers);
    if (cut && cut.threshold === undefined) return { ...model, cut };
    const isReal = (row) => actual[row] === positive;
    const isRight = cut
      ? (row) => model.scores[row] >= cut.threshold === isReal(row)
      : (row) => model.predicted[row] >= 0 && (model.predicted[row] === positive) === isReal(row);
    const counts = { tp: 0, fp: 0, fn: 0, tn: 0 };
    times.forEach((number, row) => (counts[isReal(row) ? (isRight(row) ? "tp" : "fn") : isRight(row) ? "tn" : "fp"] += number));
    return { ...model, cut, isRight, counts };
  }

  function opening({ truth, models, counts, total, classes, positive }) {
    const columns = `${Form.listing(models.map(({ title }) => title))} against the true labels in ${truth.title}`;
    const which = positive < 0 ? `in ${amount(classes.length)} classes` : `with ${quoted(classes[positive])} as the positive class`;
    return `This scores ${columns}, on ${counted(total, "cases")} ${counts ? `from ${counts.title}, ` : ""}${which}.`;
  }

  function showFields(models, hasPositive) {
    Thresholds.showFields(models);
    fields.metric.hidden = !(hasPositive && models.length > 1);
    fields.prevalence.hidden = !(hasPositive && models.length === 1);
    fields.confidence.hidden = !models.length;
  }

  function results(cases, models) {
    if (cases.positive < 0) return ManyClasses.answer(cases, models);
    if (models.length === 1) return OneModel.answer(cases, models[0]);
    // The first option is the broadest measure that these columns allow.
    const haveScores = models.every(({ sweep }) => sweep);
    const [first, second] = controls.metric.options;
    [first.textContent, second.hidden] = [haveScores ? "ROC AUC" : "F1", !haveScores];
    return TwoModels.answer(cases, models, controls.metric.value || (haveScores ? "roc_auc" : "f1"));
  }

  function solve() {
    followSource();
    const isEmpty = typeof source === "string" ? !source.trim() : source.isLoading;
    const reading = isEmpty ? null : read(source, JSON.stringify([...answers]));
    const cases = reading?.cases;
    Preview.show(reading);
    notes.replaceChildren();
    const swept = cases?.models.map((model, i) => ({ ...model, sweep: sweepsOf(cases)[i] })) ?? [];
    showFields(swept, cases?.positive >= 0);
    if (!reading) return { sentence: source.isLoading ? `Reading ${source.name}…` : "Open a file, or copy the columns in your spreadsheet and paste them into the box." };
    if (!cases) throw reading.obstacle;

    const columns = cases.models.map(({ title }) => title).join();
    if (scale && scale !== columns) Thresholds.forget();
    scale = columns;
    const models = swept.map((model, i) => applied(cases, model, i));
    const found = results(cases, models);
    const remarks = [...reading.rows.notes, ...(models.some(({ cut }) => cut?.isFitted) ? [OPTIMISM] : [])];
    notes.replaceChildren(...[...remarks, ...(isKept ? [] : [UNKEPT])].map((remark) => make("li", {}, remark)));
    const limits = make("p", {}, "This page takes the cases as independent and equally important. The package’s evaluate function also allows for groups and weights, and reports segments apart. Correct the rows that this page asked about, then rename or delete the last three columns below.");
    const evaluation = TakeAway.python("Groups, weights and segments", Python.evaluation(cases, models, source.name, source.sheets?.[answers.get("sheet")]?.name), limits);
    return { ...found, sentence: `${opening(cases)}\n${found.sentence}`, notes: remarks, further: [evaluation] };
  }

  // Two models' scores for the same patients, the same each time.
  function example() {
    const scatter = (row, step) => (row * step) % 1;
    const score = (row, isIll, step, gap) => (gap * isIll + (1 - gap) * scatter(row, step)).toFixed(2);
    const rows = Array.from({ length: 200 }, (_, i) => {
      const isIll = i % 3 === 0;
      return [isIll ? "yes" : "no", score(i + 1, isIll, Math.SQRT2, 0.25), score(i + 1, isIll, Math.E, 0.42)].join("\t");
    });
    return { text: ["Actual\tOld model\tNew model", ...rows].join("\n") };
  }

  Form.element.addEventListener("answer", () => {
    Memory.keep("choices", { answers: [...answers], scale, settings: Form.settings().filter(([name]) => name !== "text") });
  });
  if (typeof source === "string") Source.box.value = source;
  else Source.hold(source);
  const starters = Form.starters(example);
  starters.prepend(Source.opener, Source.picker);
  Form.mount({
    parts: [Form.labelled("Your table", Source.box), starters, div("fields", ...Thresholds.fields, fields.metric)],
    notes: [Preview.pending, notes],
    between: [Preview.element, div("fields", fields.prevalence, fields.confidence)],
    ...{ solve, isPrivate: true, start: saved?.settings ?? [] },
  });
})();
