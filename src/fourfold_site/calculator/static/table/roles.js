// Which columns hold the truth, the predictions and the counts. They are asked for unless their names leave no doubt.
globalThis.Roles = (() => {
  const { capital } = Widgets;
  const SAMPLE = 1_000; // rows
  const MOST_SUMMARY_ROWS = 1_000;
  const SPARSEST = 10; // combinations that could occur, for each that a summary lists

  const sampleOf = (table, { at }) => table.rows.slice(0, SAMPLE).map(({ cells }) => cells[at] ?? "").filter(Boolean);
  const hasRepeats = (cells) => new Set(cells).size < cells.length * 0.9 || cells.length < 4;
  const options = (columns) => columns.map(({ at, title }) => [at, capital(title)]);
  const positions = (columns) => columns.map(({ at }) => at);
  const byPosition = (table, position) => table.columns.find(({ at }) => at === position);

  function truth(table, interview) {
    const named = table.columns[Names.truth(table.columns.map(({ name }) => name))];
    const labelled = table.columns.filter((column) => hasRepeats(sampleOf(table, column)));
    const choice = interview.settle({
      key: "truth",
      label: "True labels",
      question: table.isMatrix
        ? "This looks like a confusion matrix. Where are the true labels?"
        : "Which column holds the true labels: what each case really is?",
      options: options(table.columns.slice(0, table.isMatrix ? 2 : undefined)),
      likely: positions(labelled.length ? labelled : table.columns),
      // A column named "Reference" may hold IDs.
      obvious: labelled.includes(named) || table.columns.length === 2 ? named?.at : undefined,
    });
    return byPosition(table, choice);
  }

  const numbersIn = (cells) => cells.map((cell) => Numbers.read(cell)).filter(Number.isFinite);
  const numbersTheRows = (numbers) => numbers.filter((number, i) => number === numbers[i - 1] + 1).length > 0.7 * numbers.length;

  // Whether a column has some of the true labels, or numbers that do not merely count the rows.
  function couldPredict(table, column, isClass) {
    const cells = sampleOf(table, column);
    const numbers = numbersIn(cells);
    if (numbers.length > cells.length / 2) return !numbersTheRows(numbers);
    return [...new Set(cells)].some(isClass);
  }

  function kindOf(table, column, isClass) {
    const cells = sampleOf(table, column).slice(0, 100);
    if (cells.filter(isClass).length > cells.length / 2) return "labels";
    return numbersIn(cells).every(Number.isInteger) ? "whole numbers" : "fractions";
  }

  // One column, or two to compare.
  function models(table, truthColumn, interview) {
    const others = table.columns.filter((column) => column !== truthColumn && !(table.isMatrix && column.at === 2));
    const isClass = Labels.among(sampleOf(table, truthColumn));
    const named = Names.predictions(others.map(({ name }) => name)).map((i) => others[i]);
    const possible = others.filter((column) => named.includes(column) || (!Names.isCount(column.name) && couldPredict(table, column, isClass)));
    // Labels beside scores are more likely one model's answer and its confidence than two models.
    const areAlike = (columns) => new Set(columns.map((column) => kindOf(table, column, isClass))).size === 1;
    const hasRival = (column) => possible.some((other) => other !== column && areAlike([column, other]));
    const isClear = named.length === 1 && couldPredict(table, named[0], isClass) && !hasRival(named[0]);
    const pair = [named, possible].find((columns) => columns.length === 2 && areAlike(columns));
    const compare = () => interview.answers.set("model", pair[0].at).set("rival", pair[1].at);

    const first = interview.settle({
      key: "model",
      label: "Predictions",
      question: `The true labels are in ${truthColumn.title}. Which column holds the predictions?`,
      options: options(others),
      likely: positions(possible.length ? possible : others),
      shortcuts: pair ? [[`Compare ${pair[0].title} with ${pair[1].title}`, compare]] : [],
      obvious: others.length === 1 ? others[0].at : isClear ? named[0].at : undefined,
    });
    const rest = others.filter(({ at }) => at !== first);
    const second = rest.length
      ? interview.settle({ key: "rival", label: "A second model, to compare", options: [[-1, "None"], ...options(rest)], obvious: -1 })
      : -1;
    return [first, second].filter((at) => at >= 0).map((at) => byPosition(table, at));
  }

  // A summary has one row for each combination of its other columns' values, and a fair share of those that could occur.
  function summarises(rows, others) {
    if (rows.length > MOST_SUMMARY_ROWS) return false;
    const distinct = (columns) => new Set(rows.map(({ cells }) => columns.map(({ at }) => cells[at]).join("\n"))).size;
    const sizes = others.map((column) => distinct([column]));
    const hasId = rows.length > 2 && sizes.includes(rows.length);
    return !hasId && distinct(others) === rows.length && sizes.reduce((a, b) => a * b) <= SPARSEST * rows.length;
  }

  // The column that says how many cases each of these rows stands for, if there is one.
  function counts(table, rows, used, interview) {
    const isCount = (cell = "") => !Number.isNaN(Numbers.count(cell));
    const sample = rows.slice(0, SAMPLE);
    const whole = table.columns.filter((column) => !used.includes(column) && sample.filter(({ cells }) => isCount(cells[column.at])).length >= sample.length / 2);
    if (!whole.length) return undefined;
    const described = table.columns.filter((column) => !whole.includes(column));
    const isSummary = summarises(rows, described) || summarises(rows, used);
    const likely = whole.filter((column) => Names.isCount(column.name) || (isSummary && !numbersTheRows(numbersIn(sampleOf(table, column)))));
    const choice = interview.settle({
      key: "counts",
      label: "Cases in each row",
      question: likely.length ? `Does each row stand for one case, or for the number of cases in ${likely.length > 1 ? "another column" : likely[0].title}?` : "",
      options: [[-1, "One case in each row"], ...whole.map(({ at, title }) => [at, `As many as ${title} says`])],
      likely: [-1, ...positions(likely)],
      obvious: table.isMatrix ? 2 : likely.length ? undefined : -1,
    });
    return byPosition(table, choice);
  }

  return { truth, models, counts };
})();
