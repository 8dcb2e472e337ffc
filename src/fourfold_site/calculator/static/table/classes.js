// Turns columns of labels into classes, and asks about every label that might not be one.
// In each function, `columns` is the truth followed by any columns of predicted labels.
globalThis.Classes = (() => {
  const { amount, capital } = Widgets;
  const { Problem, quoted, listing } = Form;
  const MOST = { classes: 1_000, inMenus: 12, askedInTurn: 4 };
  const NO_ANSWER = null; // stands in a column of predictions for one that counts as wrong
  const inOrder = new Intl.Collator("en", { numeric: true }).compare;

  const some = (labels) => listing([...labels.slice(0, 4).map((label) => quoted(label)), ...(labels.length > 4 ? [`${amount(labels.length - 4)} more`] : [])]);
  const labelsOf = (columns, rows) => [...new Set(columns.flatMap((column) => rows.distinct(column)))].filter((label) => label !== NO_ANSWER);

  function rename(columns, renamed) {
    for (const column of columns) column.values = column.values.map((label) => (renamed.has(label) ? renamed.get(label) : label));
  }

  function settleMissing(columns, rows, interview) {
    const labels = labelsOf(columns, rows);
    const missing = labels.filter((label) => Labels.isMissing(label, labels.length));
    for (const column of columns) {
      const marks = rows.distinct(column).filter((label) => missing.includes(label));
      for (const mark of marks) {
        const [found, isTruth] = [rows.where([column], (label) => label === mark), column === columns[0]];
        const what = mark ? `${quoted(mark)} in ${column.title}` : `an empty cell in ${column.title}`;
        const choice = interview.settle({
          key: `missing ${column.at} ${mark}`,
          label: capital(what),
          question: `${capital(rows.name(found))} ${found.length > 1 ? "have" : "has"} ${what}${mark ? ", which looks like a missing value" : ""}. ${
            isTruth ? "A case cannot be scored without its true label." : "If the model gave no answer, count that as wrong, since leaving the case out would flatter the model."
          }`,
          options: [...(isTruth ? [] : [["wrong", "Count as wrong"]]), Rows.leaving(found), ...(mark ? [["keep", `${quoted(mark)} is a class`]] : [])],
        });
        if (choice === "drop") rows.leaveOut(found, `with ${what}`);
        if (choice === "wrong") {
          rename([column], new Map([[mark, NO_ANSWER]]));
          rows.notes.push(`Counted as wrong: ${rows.name(found)}, with ${what}.`);
        }
        if (choice === "keep") missing.splice(missing.indexOf(mark), 1);
      }
    }
  }

  function settleSpellings(columns, rows, interview) {
    const groups = Labels.grouped(labelsOf(columns, rows)).filter(({ length }) => length > 1);
    if (!groups.length) return;
    const others = groups.length > 3 ? `, and so do the spellings of ${amount(groups.length - 1)} more` : groups.slice(1).map((group) => `, and so do ${some(group)}`).join("");
    const choice = interview.settle({
      key: `spellings ${groups.flat().join("\n")}`,
      label: "Spellings that look alike",
      question: `${some(groups[0])} look like one label${others}.`,
      options: [["same", "Treat these as the same"], ["keep", "They are different classes"]],
    });
    if (choice === "keep") return;
    rename(columns, new Map(groups.flatMap(([first, ...rest]) => rest.map((label) => [label, first]))));
    rows.notes.push(`Treated as the same: ${groups.slice(0, 3).map(some).join("; ")}${groups.length > 3 ? `; and ${amount(groups.length - 3)} more` : ""}.`);
  }

  // Two classes under other names, as when 1 and 0 predict "spam" and "ham", or 1 and 2 predict 0 and 1.
  function settleCodes([truth, ...models], rows, interview) {
    const classes = labelsOf([truth], rows).sort(inOrder).reverse();
    for (const model of models) {
      const codes = labelsOf([model], rows).sort(inOrder).reverse();
      if (classes.length !== 2 || codes.length !== 2 || codes.every((code) => classes.includes(code))) continue;
      const choice = interview.settle({
        key: `codes ${truth.at} ${model.at} ${classes} ${codes}`,
        label: `In ${model.title}, ${quoted(classes[0])} is written`,
        question: `The true labels are ${some(classes)}, but ${model.title} has ${some(codes)}. Which of those predicts ${quoted(classes[0])}?`,
        options: [...codes.map((code, i) => [i, quoted(code)]), [-1, "Neither: they are other classes"]],
      });
      if (choice < 0) continue;
      rename([model], new Map([[codes[choice], classes[0]], [codes[1 - choice], classes[1]]]));
      rows.notes.push(`In ${model.title}, ${quoted(codes[choice])} was read as ${quoted(classes[0])}, and ${quoted(codes[1 - choice])} as ${quoted(classes[1])}.`);
    }
  }

  // Each label, with the reason to doubt that it is a class, if there is one. The likeliest slips come first.
  function census(columns, rows) {
    const seen = new Map();
    for (const row of rows.kept) {
      for (const { values, codes } of columns) {
        const label = values[codes[row]];
        if (!seen.has(label)) seen.set(label, { row, recurs: false });
        else if (seen.get(label).row !== row) seen.get(label).recurs = true;
      }
    }
    const [actual, predicted] = [columns.slice(0, 1), columns.slice(1)].map((part) => new Set(labelsOf(part, rows)));
    const doubt = (label) => {
      if (!actual.has(label)) return { rank: 0, doubt: "is predicted, but is never a true label" };
      if (!seen.get(label).recurs) return { rank: 1, doubt: "occurs only once" };
      return columns.length > 1 && !predicted.has(label) ? { rank: 2, doubt: "is a true label, but is never predicted" } : { rank: 3 };
    };
    const labels = [...new Set([...actual, ...predicted])].sort(inOrder);
    return labels.map((label) => ({ label, isActual: actual.has(label), ...doubt(label) })).sort((a, b) => a.rank - b.rank);
  }

  // Whether the reader changed anything about this label.
  function settleClass({ label, isActual, doubt }, all, columns, rows, interview) {
    const found = rows.where(columns, (other) => other === label);
    const targets = all.filter((other) => other.label !== label && other.isActual).map((other) => other.label);
    const own = [...(isActual ? [] : [["wrong", "Count as wrong"]]), Rows.leaving(found), ["keep", "It is a class of its own"]];
    const merges = targets.map((target) => [`=${target}`, `The same as ${quoted(target)}`]);
    const choice = interview.settle({
      key: `class ${label}`,
      label: `The label ${quoted(label)}`,
      question: `${quoted(label)} ${doubt}. It is in ${rows.name(found)}. How should it count?`,
      options: [...merges, ...own],
      likely: [...(merges.length > 4 ? [] : merges), ...own].map(([value]) => value),
      obvious: doubt ? undefined : "keep",
    });
    if (choice === "drop") rows.leaveOut(found, `with ${quoted(label)}`);
    else if (choice !== "keep") {
      rename(columns, new Map([[label, choice === "wrong" ? NO_ANSWER : choice.slice(1)]]));
      rows.notes.push(choice === "wrong" ? `Counted as wrong: ${rows.name(found)}, with ${quoted(label)}.` : `${quoted(label)} was read as ${quoted(choice.slice(1))}.`);
    }
    return choice !== "keep";
  }

  function settleDoubts(columns, rows, interview) {
    let all = census(columns, rows);
    const doubtful = all.filter(({ doubt }) => doubt).map(({ label }) => label);
    const areSettled = doubtful.length > MOST.askedInTurn && interview.settle({
      key: `rare ${doubtful.join("\n")}`,
      label: "Rare labels",
      question: `${amount(doubtful.length)} labels occur only once, or in only one column: ${some(doubtful)}. Are they real classes?`,
      options: [[true, "Yes, keep them all"], [false, "Ask about each"]],
    });
    if (areSettled) return;
    // Where there are few classes, even those beyond doubt get a menu, so that any two can be merged.
    const settled = new Set();
    const next = () => all.find(({ label, doubt }) => !settled.has(label) && (doubt || (all.length > 2 && all.length <= MOST.inMenus)));
    for (let entry = next(); entry; entry = next()) {
      settled.add(entry.label);
      if (settleClass(entry, all, columns, rows, interview)) all = census(columns, rows);
    }
  }

  function refuseUnreadable(columns, rows) {
    const labels = labelsOf(columns, rows);
    if (labels.length > MOST.classes) {
      throw new Problem(`These columns hold ${amount(labels.length)} different labels, and the limit is ${amount(MOST.classes)}. Check that you have not chosen a column of IDs, text or scores.`);
    }
    const damaged = labels.find((label) => label.includes("\uFFFD"));
    if (damaged) {
      throw new Problem(`The label ${quoted(damaged)} has letters that could not be read. Save the file as an xlsx workbook or as “CSV UTF-8”, or copy and paste its cells.`);
    }
  }

  // The columns' values become classes, or NO_ANSWER.
  function settle(columns, rows, interview) {
    refuseUnreadable(columns, rows);
    for (const step of [settleMissing, settleSpellings, settleCodes, settleDoubts]) step(columns, rows, interview);
  }

  const of = (columns, rows) => labelsOf(columns, rows).sort(inOrder);

  return { MOST, settle, of, some };
})();
