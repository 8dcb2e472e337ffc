// From a paste or a file to cases, one decision after another, as far as the reader's answers allow.
globalThis.Cases = (() => {
  const { amount, capital, sum } = Widgets;
  const { Problem, quoted } = Form;
  const MOST_CASES = 10_000_000;
  const MOST_FOOTERS = 5;

  // Rows that say "Total", and last rows whose true label is like none above them, as a sum or a note is.
  function settleFooters(truth, rows, interview) {
    const { table } = rows;
    const firstRows = [];
    truth.codes.forEach((code, row) => (firstRows[code] ??= row));
    const footerStart = Math.max(table.rows.length - MOST_FOOTERS, Math.ceil(0.7 * table.rows.length));
    const isClass = Labels.among(truth.values.filter((_, code) => firstRows[code] < footerStart).slice(0, 2_000));
    const isStranger = (row) => {
      const label = truth.values[truth.codes[row]];
      const isAlone = truth.codes.lastIndexOf(truth.codes[row]) === firstRows[truth.codes[row]];
      return Labels.isMissing(label) ? table.rows[row].cells.filter(Boolean).length < 2 : isAlone && !isClass(label);
    };
    let end = table.rows.length;
    while (end > footerStart && isStranger(end - 1)) end--;
    const found = rows.kept.filter((row) => row >= end || table.rows[row].cells.some(Labels.isFooter));
    if (!found.length) return;
    const several = found.length > 1;
    const choice = interview.settle({
      key: `footer ${found.map((row) => table.rows[row].cells).join("\n").slice(0, 500)}`,
      label: capital(rows.name(found)),
      question: `${capital(rows.name(found))} ${several ? "look" : "looks"} like totals or a note, and not like ${several ? "cases. The first" : "a case. It"} has ${Header.describe(table.rows[found[0]])}.`,
      options: [Rows.leaving(found), ["keep", several ? "They are cases" : "It is a case"]],
    });
    if (choice === "drop") rows.leaveOut(found, "as totals or a note");
  }

  // Turns the column's values into numbers, and sets aside the rows that stand for no case.
  function readCounts(column, rows) {
    const [bad] = rows.where([column], (cell) => Number.isNaN(Numbers.count(cell || "0")));
    if (bad !== undefined) {
      throw new Problem(`${capital(rows.name([bad]))} has ${quoted(column.values[column.codes[bad]])} in ${column.title}, which is no whole number of cases. For weights, use the package’s evaluate function.`);
    }
    column.values = column.values.map((cell) => Numbers.count(cell || "0"));
    rows.kept = rows.kept.filter((row) => column.values[column.codes[row]] > 0);
    const total = sum(rows.kept.map((row) => column.values[column.codes[row]]));
    if (!total || total > MOST_CASES) {
      throw new Problem(`The counts in ${column.title} must add up to at least 1 case, and at most ${amount(MOST_CASES)}.`);
    }
  }

  // Its position among the classes, or -1 to score them all. Only 1, "yes" and "true" speak for themselves.
  function settlePositive(classes, hasScores, interview) {
    const needsOne = hasScores || classes.length <= 2;
    const [ones, zeros] = ["1", "0"].map((digit) => classes.filter(Labels.among([digit])));
    const isBinary = ones.length === 1 && zeros.length === classes.length - 1;
    if (classes.length < 2) {
      throw new Problem(`The only class here is ${quoted(classes[0])}. ${hasScores ? "Scores can be judged only on cases of both classes." : "Add cases of another class, or type what you know into the calculator for counts."}`);
    }
    const choice = interview.settle({
      key: "positive",
      label: "Positive class",
      question: `Which is the positive class: the one that ${hasScores ? "a high score points to" : "the model is meant to find"}?${classes.length > 2 ? " The others will count as negative." : ""}`,
      options: [...(needsOne ? [] : [["", "None: score every class"]]), ...classes.map((label) => [label, quoted(label)])],
      obvious: needsOne ? (isBinary ? ones[0] : undefined) : "",
    });
    return classes.indexOf(choice);
  }

  // Fills in `reading` as it goes, so that the preview can show how far it came.
  function settle(source, reading) {
    const { interview, roles } = reading;
    const table = Table.read(Source.textOf(source, interview), interview);
    const rows = new Rows(table);
    reading.rows = rows;
    const take = (column, role) => {
      roles.set(column.at, role);
      return Rows.copy(column);
    };

    const truthColumn = Roles.truth(table, interview);
    const truth = take(truthColumn, "true labels");
    const modelColumns = Roles.models(table, truthColumn, interview);
    const models = modelColumns.map((column) => take(column, "predictions"));
    settleFooters(truth, rows, interview);
    const countColumn = Roles.counts(table, rows.kept.map((row) => table.rows[row]), [truthColumn, ...modelColumns], interview);
    const counts = countColumn && take(countColumn, "counts");
    if (counts) readCounts(counts, rows);

    const scored = models.filter((model) => Scores.areScores(model, truth, rows, interview));
    for (const model of scored) roles.set(model.at, "scores");
    const labelled = [truth, ...models.filter((model) => !scored.includes(model))];
    reading.tallied = { labelled, counts };
    Classes.settle(labelled, rows, interview);
    for (const model of scored) Scores.settle(model, rows, interview);
    const classes = Classes.of(labelled, rows);
    const positive = settlePositive(classes, scored.length > 0, interview);

    const valuesOf = ({ values, codes }) => rows.kept.map((row) => values[codes[row]]);
    const positions = new Map(classes.map((label, i) => [label, i]));
    const positionsOf = ({ values, codes }) => valuesOf({ codes, values: values.map((label) => positions.get(label) ?? -1) });
    const times = counts ? valuesOf(counts) : rows.kept.map(() => 1);
    const about = ({ name, title, isPercent, isGrouped }) => ({ name, title, isPercent, isGrouped });
    return {
      ...{ classes, positive, times, total: sum(times), truth: about(truth), counts: counts && about(counts) },
      actual: positionsOf(truth),
      models: models.map((model) => ({ ...about(model), ...(scored.includes(model) ? { scores: valuesOf(model) } : { predicted: positionsOf(model) }) })),
    };
  }

  // A reading has either `cases` or the `obstacle` that stopped it. In the cases, `actual` and each model's
  // `predicted` are positions among the `classes`, with -1 for no answer, and `times` is each row's number of cases.
  function read(source, answers) {
    const reading = { interview: new Interview(answers), roles: new Map() };
    try {
      reading.cases = settle(source, reading);
    } catch (obstacle) {
      if (!(obstacle instanceof Problem)) throw obstacle;
      reading.obstacle = obstacle;
    }
    return reading;
  }

  return { read };
})();
