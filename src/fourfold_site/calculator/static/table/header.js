// Which row holds the column names: the last one, near the top, that is unlike the rows under it.
globalThis.Header = (() => {
  const { quoted, listing } = Form;
  const MOST_ABOVE = 20; // rows of titles
  const SAMPLE = 5_000; // rows, from which to learn what each column holds

  const filled = ({ cells }) => cells.filter(Boolean);
  const isSame = (a, b) => a.cells.every((cell, i) => cell === (b.cells[i] ?? ""));
  const describe = (row) => listing(filled(row).slice(0, 3).map((cell) => quoted(cell)));
  const isNumber = (cell) => !Number.isNaN(Numbers.read(cell));

  // The cells that recur as labels do. A header recurs too, in tables pasted one under another,
  // but only now and then, and always as the same row of different names.
  function recurring(rows) {
    const [found, seen] = [new Set(), new Map()];
    for (const row of rows) {
      const cells = new Set(filled(row));
      for (const cell of cells) {
        const { first = row, times = 0 } = seen.get(cell) ?? {};
        seen.set(cell, { first, times: times + 1 });
        const couldBeHeader = cells.size === filled(row).length && times < Math.max(2, rows.length / 10) && isSame(first, row);
        if (times && !couldBeHeader) found.add(cell);
      }
    }
    return found;
  }

  // For each column of numbers or of labels, whether a cell would be out of place there, and whether
  // the column is so uniform that this is telling. IDs and free text tell nothing.
  function judges(rows) {
    const columns = [];
    for (const { cells } of rows) {
      cells.forEach((cell, i) => {
        columns[i] ??= [];
        if (cell) columns[i].push(cell);
      });
    }
    const labels = recurring(rows);
    return columns.map((cells) => {
      if (cells.filter(isNumber).length > cells.length / 2) return { isOdd: (cell) => !isNumber(cell), isUniform: true };
      const rare = cells.filter((cell) => !labels.has(cell));
      if (rare.length >= cells.length / 2) return null;
      const isLabel = Labels.among(cells.filter((cell) => labels.has(cell)));
      return { isOdd: (cell) => !isLabel(cell), isUniform: new Set(rare).size <= 4 };
    });
  }

  // The likeliest header's position, or -1 for none, and whether that is beyond doubt.
  const guess = Form.remembered((rows) => {
    const top = rows.slice(0, MOST_ABOVE + 1);
    const columns = judges(rows.slice(0, SAMPLE));
    const verdicts = top.map((row) => {
      const judged = row.cells.flatMap((cell, i) => (columns[i] && !Labels.isMissing(cell) ? [{ ...columns[i], cell }] : []));
      const odd = judged.filter(({ isOdd, cell }) => isOdd(cell));
      const truth = Names.truth(row.cells);
      const hasTruth = truth !== undefined && (columns[truth]?.isOdd(row.cells[truth]) ?? true); // "TRUE" may be a label
      const areNames = odd.length === judged.length && new Set(odd.map(({ cell }) => cell)).size > 1 && odd.some(({ isUniform }) => isUniform);
      return {
        isCase: filled(row).length > 1 && judged.length > 0 && !odd.length,
        isOdd: filled(row).length > 1 && odd.length > 0,
        isNamed: truth !== undefined && Names.predictions(row.cells).length > 0,
        isHeader: areNames || hasTruth,
      };
    });
    const firstCase = verdicts.findIndex(({ isCase }) => isCase);
    const above = firstCase < 0 ? verdicts : verdicts.slice(0, firstCase);
    const named = above.findLastIndex(({ isNamed }) => isNamed);
    if (named >= 0) return { at: named, isSure: true };
    if (firstCase < 0) return { at: Math.max(top.findIndex((row) => filled(row).length > 1), 0), isSure: false };
    const at = above.findLastIndex(({ isOdd }) => isOdd);
    return { at, isSure: at < 0 || above[at].isHeader };
  });

  // The header's position among the rows, or -1 if there is none.
  function find(rows, interview) {
    const { at, isSure } = guess(rows);
    const candidates = rows.slice(0, Math.max(at + 2, 4)).map((row, i) => [i, `Row ${row.number}: ${describe(row)}`]);
    return interview.settle({
      key: "header",
      label: "Column names",
      question: isSure ? "" : `Which row holds the column names? Row ${rows[at].number} has ${describe(rows[at])}, which could be names or a case.`,
      options: [...candidates, [-1, "There are no column names"]],
      likely: [...candidates.slice(0, at + 1).map(([i]) => i).filter((i) => filled(rows[i]).length > 1), -1],
      obvious: isSure ? at : undefined,
    });
  }

  return { find, isSame, describe };
})();
