// Whether a column of predictions holds scores, and if so, their values.
globalThis.Scores = (() => {
  const { capital } = Widgets;
  const { quoted } = Form;
  const FEW = 10; // distinct values, as a rating scale or a list of classes has
  const SAMPLE = 2_000; // distinct values

  function areScores(column, truth, rows, interview) {
    const [cells, labels] = [column, truth].map((each) => rows.distinct(each).slice(0, SAMPLE).filter((cell) => !Labels.isMissing(cell)));
    const numeric = cells.filter((cell) => Number.isFinite(Numbers.read(cell)));
    if (numeric.length <= cells.length / 2) return false;
    const [isClass, classes] = [Labels.among(labels), Labels.grouped(labels).length];
    const strangers = new Set(numeric.filter((cell) => !isClass(cell)).map((cell) => Numbers.read(cell)));
    const hasFractions = ![...strangers].every(Number.isInteger);
    const isSurely = hasFractions ? strangers.size > 1 : strangers.size > FEW && classes <= 2;
    const isPossibly = hasFractions || (strangers.size > 0 && numeric.length > Math.max(classes, 2) && classes <= FEW);
    const kind = interview.settle({
      key: `kind ${column.at}`,
      label: `${capital(column.title)} holds`,
      question: `${capital(column.title)} has the values ${Classes.some(cells.toSorted())}, and the true labels are ${Classes.some(labels)}. What does it hold?`,
      options: [["scores", "Scores or ratings"], ["labels", "Predicted labels"]],
      obvious: isSurely ? "scores" : isPossibly ? undefined : "labels",
    });
    return kind === "scores";
  }

  // Whether a mark as in 1,050 separates thousands. It marks decimals if some other score shows that it does.
  function areGrouped(column, cells, interview) {
    const marked = cells.filter((cell) => /[.,]/.test(cell));
    if (!marked.length || !marked.every(Numbers.isAmbiguous)) return false;
    const [example] = marked;
    return interview.settle({
      key: `thousands ${column.at}`,
      label: `In ${column.title}, ${quoted(example)} means`,
      question: `In ${column.title}, the mark in ${quoted(example)} could separate thousands or decimals. Which number is it?`,
      options: [[true, String(Numbers.read(example, true))], [false, String(Numbers.read(example))]],
      obvious: marked.length === cells.length ? false : undefined, // the order is then the same either way
    });
  }

  // Whether the numbers without a percent sign are percentages, in a column where others have one.
  function arePercentages(column, cells, interview) {
    const signed = cells.find((cell) => cell.endsWith("%"));
    const bare = signed && cells.find((cell) => !cell.endsWith("%") && Numbers.read(cell) !== 0);
    if (!bare) return false;
    return interview.settle({
      key: `percent ${column.at}`,
      label: `In ${column.title}, ${quoted(bare)} means`,
      question: `In ${column.title}, some scores have a percent sign, as ${quoted(signed)} does, and some have none. What does ${quoted(bare)} mean?`,
      options: [[true, `${bare}%`], [false, Form.asTyped(Numbers.read(bare))]],
    });
  }

  // Turns the column's values into numbers. A case without a score gets minus infinity, which no threshold flags.
  function settle(column, rows, interview) {
    const isNumber = (cell) => Number.isFinite(Numbers.read(cell));
    const unscored = rows.where([column], (cell) => !isNumber(cell));
    if (unscored.length) {
      const example = column.values[column.codes[unscored[0]]];
      const choice = interview.settle({
        key: `unscored ${column.at}`,
        label: `No score in ${column.title}`,
        question: `${capital(rows.name(unscored))} ${unscored.length > 1 ? "have" : "has"} no number in ${column.title}${example ? `, where the first has ${quoted(example)}` : ""}. If the model gave no score, keep the case, since leaving it out would flatter the model.`,
        options: [["keep", "Keep, and never flag"], Rows.leaving(unscored)],
      });
      if (choice === "drop") rows.leaveOut(unscored, `with no score in ${column.title}`);
      else rows.notes.push(`Never flagged: ${rows.name(unscored)}, with no score in ${column.title}.`);
    }
    const cells = unscored.length ? rows.distinct(column).filter(isNumber) : rows.distinct(column);
    if (!cells.length) throw new Form.Problem(`${capital(column.title)} has no scores in the rows that are left.`);
    const isGrouped = areGrouped(column, cells, interview);
    const addsSign = arePercentages(column, cells, interview);
    column.values = column.values.map((cell) => {
      const score = Numbers.read(addsSign && !cell.endsWith("%") ? `${cell}%` : cell, isGrouped);
      return Number.isFinite(score) ? score : -Infinity;
    });
    Object.assign(column, { isGrouped, isPercent: cells.some((cell) => cell.endsWith("%")) });
  }

  return { areScores, settle };
})();
