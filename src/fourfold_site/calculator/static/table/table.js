// The table inside some text: its column names, and its rows without titles and repeated headers.
globalThis.Table = (() => {
  const { amount } = Widgets;
  const { Problem, quoted } = Form;
  const MOST_MATRIX_ROWS = 300;

  const width = ({ cells }) => cells.findLastIndex(Boolean) + 1;
  const letters = (i) => (i < 26 ? "" : letters(Math.floor(i / 26) - 1)) + String.fromCharCode(65 + (i % 26));

  // A column as its distinct `values`, and each row's position among them, so that rules run once a value.
  function encode(rows, at) {
    const positions = new Map();
    const codes = rows.map(({ cells }) => {
      const cell = cells[at] ?? "";
      if (!positions.has(cell)) positions.set(cell, positions.size);
      return positions.get(cell);
    });
    return { values: [...positions.keys()], codes };
  }

  function assemble(names, rows, titles) {
    const isFilled = [];
    for (const { cells } of rows) cells.forEach((cell, i) => (isFilled[i] ||= cell !== ""));
    const columns = isFilled.flatMap((hasCells, at) => {
      if (!hasCells) return [];
      const name = (names[at] ?? "").replace(/\s+/g, " ");
      const isRepeated = names.indexOf(names[at]) !== names.lastIndexOf(names[at]);
      const title = name ? quoted(name) + (isRepeated ? ` (column ${letters(at)})` : "") : `column ${letters(at)}`;
      return [{ at, name, title, encoded: Form.remembered(() => encode(rows, at)) }];
    });
    if (columns.length < 2) throw new Problem("Only one column has anything in it. Copy the true labels and the predictions together.", "text");
    return { rows, columns, titles };
  }

  const under = Form.remembered((grid, at) => {
    const header = grid.rows[at];
    const start = header ? at + 1 : Math.max(grid.rows.findIndex(({ cells }) => cells.filter(Boolean).length > 1), 0);
    // Without a header, a lone cell at the top is a title, unless it is a label that recurs.
    const isTitle = (row, i) => i < start && (header || !grid.rows.slice(start).some(({ cells }) => cells.includes(row.cells.find(Boolean))));
    const rows = grid.rows.filter((row, i) => !isTitle(row, i) && !(header && Header.isSame(header, row)));
    if (!rows.length) throw new Problem("There are column names, but no cases under them.", "text");

    // A spreadsheet pads its rows to one length. Elsewhere, an extra cell shifts those after it.
    const first = header ?? grid.rows[start];
    const wider = rows.find((row) => width(row) > first.cells.length);
    if (wider) {
      const fix = grid.delimiter === "," ? "If scores have decimal commas, separate the columns with tabs or semicolons." : "Give every column a name.";
      throw new Problem(`Row ${amount(wider.number)} has more cells than row ${amount(first.number)}, so its cells may be in the wrong columns. ${fix}`, "text");
    }
    const titles = grid.rows.slice(0, header ? at : start).filter(isTitle);
    return assemble(header?.cells ?? [], rows, titles);
  });

  // A confusion matrix has the same labels down its side as along its top, and counts between them.
  const asMatrix = Form.remembered((grid) => {
    const at = grid.rows.findLastIndex(({ cells }, i) => i < 20 && cells.slice(1).some((cell) => cell && Number.isNaN(Numbers.count(cell))));
    if (grid.rows.length > MOST_MATRIX_ROWS) return null;
    const [top, ...lines] = grid.rows.slice(Math.max(at, 0)).filter(({ cells }, i) => !i || !Labels.isFooter(cells[0]));
    const across = top.cells.flatMap((label, i) => (i && label && !Labels.isFooter(label) ? [{ label, i }] : []));
    if (across.length < 2 || across.length !== lines.length) return null;
    const side = lines.map(({ cells }) => cells[0]);
    const isSquare = new Set(side).size === side.length && side.every(Labels.among(across.map(({ label }) => label)));
    if (!isSquare || lines.some(({ cells }) => across.some(({ i }) => Number.isNaN(Numbers.count(cells[i] || "0"))))) return null;
    const rows = lines.flatMap(({ number, cells }) => across.map(({ label, i }) => ({ number, cells: [cells[0], label, cells[i] || "0"] })));
    return { ...assemble(["Labels down the side", "Labels along the top", "Count"], rows, []), isMatrix: true };
  });

  // { rows, columns, titles }. Each column has its position `at`, its `name`, and a `title` for sentences.
  function read(text, interview) {
    const grid = Grid.read(text, interview);
    if (!grid.rows.length) throw new Problem("Every cell is empty. Paste the true labels and the predictions.", "text");
    return asMatrix(grid) ?? under(grid, Header.find(grid.rows, interview));
  }

  return { read };
})();
