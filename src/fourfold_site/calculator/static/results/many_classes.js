// The answer for three classes or more, for one model or for two.
globalThis.ManyClasses = (() => {
  const { make, amount, value, rounded, sum, capital } = Widgets;
  const { quoted } = Form;
  const { level } = Figures;
  const MOST_SHOWN = { inMatrix: 12, inChart: 30 };
  const AVERAGED = ["precision", "recall", "f1"];
  const HEADINGS = ["Precision", "Recall", "F1"];

  // `prefix` tells one model's results from the other's.
  function score({ classes, actual, times, total }, { predicted, title }, prefix) {
    // The last column counts the cases with no answer.
    const matrix = classes.map(() => Array(classes.length + 1).fill(0));
    actual.forEach((label, row) => (matrix[label][predicted[row] < 0 ? classes.length : predicted[row]] += times[row]));
    const each = matrix.map((row, i) => ({ tp: row[i], fn: sum(row) - row[i], fp: sum(matrix.map((other) => other[i])) - row[i] }));
    const measure = (counts, metric) => Intervals.measure(counts, metric, Form.confidence());
    const right = sum(each.map((c) => c.tp));

    // An undefined value counts as 0, but a class that never occurs has no recall to average.
    const average = (metric, weightOf) => ({ value: sum(each.map((c) => weightOf(c) * (value(c, metric) || 0))) / sum(each.map(weightOf)) });
    return {
      ...{ title, prefix, matrix, cases: each.map((c) => c.tp + c.fn) },
      accuracy: measure({ tp: right, fn: total - right, fp: 0, tn: 0 }, "accuracy"),
      byClass: each.map((c) => AVERAGED.map((metric) => measure(c, metric))),
      averages: {
        macro: AVERAGED.map((metric) => average(metric, (c) => Number(metric !== "recall" || c.tp + c.fn > 0))),
        weighted: AVERAGED.map((metric) => average(metric, (c) => c.tp + c.fn)),
      },
    };
  }

  function tables({ title, prefix, matrix, cases, byClass, averages }, classes) {
    const of = prefix ? `, for ${title}` : "";
    const cells = (place, results) => results.map((found, i) => Figures.cell(`${prefix}${place}.${AVERAGED[i]}`, AVERAGED[i], found));
    const columns = matrix.some((row) => row.at(-1)) ? [...classes, "(no answer)"] : classes;
    const confusions = () => matrix.map((row, i) => [classes[i], ...row.slice(0, columns.length).map(amount)]);
    return [
      Figures.table(`Averages over the classes${of}`, ["Average", ...HEADINGS], Object.entries(averages).map(([kind, results]) => [capital(kind), ...cells(kind, results)])),
      Figures.table(`Each class against the rest${of}`, ["Class", ...HEADINGS, "Cases"], byClass.map((results, i) => [classes[i], ...cells(i, results), amount(cases[i])])),
      ...(classes.length > MOST_SHOWN.inMatrix ? [] : [Figures.table(`Rows are actual, and columns are predicted${of}`, ["Actual", ...columns], confusions())]),
    ];
  }

  function forCopy({ title, cases, byClass, averages, accuracy }, classes) {
    const spread = (results) => results.flatMap((found, i) => Figures.each(AVERAGED[i], found, 3));
    const header = [capital(title), ...HEADINGS.flatMap((name) => [name, `Lower ${level()} limit`, `Upper ${level()} limit`]), "Cases"];
    const rows = [
      ...byClass.map((results, i) => [quoted(classes[i], Infinity), ...spread(results), String(cases[i])]),
      ...Object.entries(averages).map(([kind, results]) => [`${capital(kind)} average`, ...spread(results), String(sum(cases))]),
    ];
    return [{ header, rows }, Figures.forCopy([["accuracy", accuracy]], capital(title))];
  }

  function ofOne({ accuracy, averages, byClass }, classes) {
    const f1s = byClass.map((results) => results[2].value);
    const [share, ends] = Figures.shown("accuracy", accuracy);
    return {
      sentence: `The accuracy is ${share}, and its ${level()} confidence interval is ${ends}. The macro F1, which counts every class equally, is ${rounded(averages.macro[2].value, 3)}. The class with the lowest F1 is ${quoted(classes[f1s.indexOf(Math.min(...f1s))])}.`,
      ...{ details: [], tables: [], code: [], link: null },
    };
  }

  function ofTwo(scored, cases, models) {
    const counts = TwoModels.outcomes(cases, models);
    const tests = [["accuracy", Significance.paired("accuracy", counts, [0, 0, 0, 0], Form.confidence())]];
    const names = models.map(({ title }) => title);
    const macro = scored.map(({ title, averages }) => `${rounded(averages.macro[2].value, 3)} for ${title}`);
    const further = "To test precision, recall and F1, choose a positive class under “Change how it is read”. The package’s evaluate function tests the averages.";
    return {
      sentence: `${Verdict.explain(...tests[0], names)} The macro F1 is ${macro.join(" and ")}.`,
      details: [...TwoModels.testTable(tests, models), make("p", {}, further)],
      tables: [Verdict.forCopy(tests, names)],
      code: [...Verdict.rows([{ truth: 1, counts }]), `results = [${Verdict.call("accuracy")}]`, "print(*results)"],
      link: TwoModels.linkTo("accuracy", { "": counts }),
    };
  }

  function answer(cases, models) {
    const { classes } = cases;
    const isPair = models.length > 1;
    const scored = models.map((model, i) => score(cases, model, isPair ? `${"ab"[i]}.` : ""));
    const found = isPair ? ofTwo(scored, cases, models) : ofOne(scored[0], classes);
    const f1s = classes.map((label, i) => [label, ...scored.map(({ byClass }) => byClass[i][2])]);
    const chart = () => Charts.intervals(`F1 with ${level()} confidence intervals`, f1s, isPair ? models.map(({ title }) => title) : []);
    const note = `The ranges are ${level()} confidence intervals, by Wilson’s method. A class that is never predicted counts as 0 in the averages of precision, and one that never occurs is left out of those of recall. The Python below gives intervals for the averages.`;
    return {
      ...found,
      details: [
        ...found.details,
        ...scored.flatMap((each) => tables(each, classes)),
        make("small", Figures.exactly(`${scored[0].prefix}accuracy`, scored[0].accuracy), note),
        ...(classes.length > MOST_SHOWN.inChart ? [] : [chart()]),
      ],
      tables: [...found.tables, ...scored.flatMap((each) => forCopy(each, classes))],
      code: [
        `from fourfold import Confusion${isPair ? ", compare" : ""}`,
        "",
        ...scored.flatMap(({ matrix }, i) => Python.confusion(isPair ? `result_${"ab"[i]}` : "result", classes, matrix)),
        ...found.code,
      ],
    };
  }

  return { answer };
})();
