// The rows of a table that still count, and a sentence for everything that was left out or changed.
globalThis.Rows = class {
  notes = [];

  constructor(table) {
    this.table = table;
    this.kept = table.rows.map((_, i) => i);
  }

  // A column whose `values` can be changed without changing the table.
  static copy(column) {
    const { values, codes } = column.encoded();
    return { ...column, values: [...values], codes };
  }

  // The kept rows in which some of these columns has a value that passes the test.
  where(columns, test) {
    const passes = columns.map(({ values }) => values.map(test));
    if (!passes.some((results) => results.includes(true))) return [];
    return this.kept.filter((row) => columns.some(({ codes }, i) => passes[i][codes[row]]));
  }

  // The distinct values of a column in the kept rows.
  distinct({ values, codes }) {
    const occurs = new Uint8Array(values.length);
    for (const row of this.kept) occurs[codes[row]] = 1;
    return [...new Set(values.filter((_, code) => occurs[code]))];
  }

  // Such as "row 7", "rows 7 and 9" or "40 rows (7, 9, 12, …)".
  name(rows) {
    const numbers = rows.slice(0, 3).map((row) => String(this.table.rows[row].number));
    if (rows.length > 3) return `${Widgets.amount(rows.length)} rows (${numbers.join(", ")}, …)`;
    return `${rows.length > 1 ? "rows" : "row"} ${Form.listing(numbers)}`;
  }

  leaveOut(rows, reason) {
    const gone = new Set(rows);
    this.kept = this.kept.filter((row) => !gone.has(row));
    this.notes.push(`Left out: ${this.name(rows)}, ${reason}.`);
    if (!this.kept.length) throw new Form.Problem("Every row has been left out. Change that under “How the table was read”, or correct the table.");
  }

  // The option to leave rows out, for a question.
  static leaving = (rows) => ["drop", rows.length > 1 ? "Leave these rows out" : "Leave this row out"];
};
