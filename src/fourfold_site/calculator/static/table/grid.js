// From text to rows of cells, numbered as a spreadsheet would number them.
globalThis.Grid = (() => {
  const { amount } = Widgets;
  const MOST = { characters: 20_000_000, rows: 500_000 };
  const DELIMITERS = [..."\t;|,"]; // the comma comes last, since it may be a decimal point
  const MARKDOWN_RULE = /^[ \t]*(?:\|[ \t]*)?:?-{2,}:?[ \t]*(?:\|[ \t]*:?-{2,}:?[ \t]*)+\|?[ \t]*$|^\|(?: ?:?-:? ?\|){2,}$/m;

  function refuse(message) {
    throw new Form.Problem(message, "text");
  }

  function refuseSize() {
    refuse(`This table is too large. The limit is ${amount(MOST.rows)} rows and ${amount(MOST.characters)} characters. For more, use the package.`);
  }

  // The mark that splits the most rows, so that neither a title nor a note decides.
  function delimiterOf(text) {
    const start = text.slice(0, 20_000);
    const split = DELIMITERS.map((delimiter) => Papa.parse(start, { delimiter, newline: "\n" }).data);
    const rows = split.map((data) => data.filter((cells) => cells.length > 1).length);
    if (!Math.max(...rows)) {
      refuse("This is only one column. Copy the true labels and the predictions together, or separate them with a tab, a comma or a semicolon.");
    }
    return DELIMITERS[rows.indexOf(Math.max(...rows))];
  }

  function split(text, delimiter, quoteChar) {
    // The limit leaves room for a title, a header and totals.
    const { data, errors } = Papa.parse(text, { delimiter, quoteChar, newline: "\n", preview: MOST.rows + 21 });
    if (data.length > MOST.rows + 20) refuseSize();
    const rows = data.map((cells, i) => ({ number: i + 1, cells: cells.map((cell) => cell.trim()) }));
    return { rows: rows.filter(({ cells }) => cells.some(Boolean)), delimiter, brokenRow: errors[0] && errors[0].row + 1 };
  }

  // A quotation mark may enclose a cell, or be part of its text, as in a list of words. The second
  // reading is kept only if it might be right: if the first breaks or joins lines, and it is regular.
  const readings = Form.remembered((given) => {
    if (given.length > MOST.characters) refuseSize();
    let text = given.replace(/\r\n?/g, "\n");
    const delimiter = delimiterOf(text);
    if (delimiter === "|") text = text.replace(MARKDOWN_RULE, "").replace(/^[ \t]*\||\|[ \t]*$/gm, "");
    const enclosed = split(text, delimiter, '"');
    const joined = text.includes('"') && enclosed.rows.find(({ cells }) => cells.some((cell) => cell.includes("\n")));
    if (!joined && !enclosed.brokenRow) return { enclosed };
    const literal = split(text, delimiter, "\0");
    const isRegular = literal.rows.every(({ cells }) => cells.length === literal.rows[0].cells.length);
    return { enclosed, joined, literal: isRegular && literal };
  });

  // The rows that hold anything, each as { number, cells }, and the delimiter.
  function read(text, interview) {
    const { enclosed, joined, literal } = readings(text);
    if (enclosed.brokenRow && !literal) {
      refuse(`A quotation mark in row ${amount(enclosed.brokenRow)} starts a cell that does not end properly, so rows could be lost. Remove the mark, or copy only the columns of labels and scores.`);
    }
    if (enclosed.brokenRow || !literal) return literal || enclosed;
    const choice = interview.settle({
      key: "quotes",
      label: "Lines between quotation marks",
      question: `A quotation mark in row ${amount(joined.number)} joins several lines into one cell, but those lines look like rows of the table. Which are they?`,
      options: [["rows", "Separate rows"], ["cell", "One cell"]],
    });
    return choice === "rows" ? literal : enclosed;
  }

  return { read };
})();
