// Shows a table as it was read: its ends, each column's role, the classes, and a menu for every decision.
globalThis.Preview = (() => {
  const { make, div, amount, capital } = Widgets;
  const { quoted, counted } = Form;
  const MOST = { first: 3, last: 2, columns: 12, letters: 24 };
  const [sample, menus, pending] = [div("details"), div("fields"), div("fields")];
  const changes = make("details", {}, make("summary", {}, "Change how it is read"), menus);
  const element = make("section", { class: "preview", "aria-label": "How the table was read" }, make("p", { class: "part" }, "How the table was read"), sample, changes);

  const short = (text = "") => (text.length > MOST.letters ? `${text.slice(0, MOST.letters)}…` : text);

  function ends({ table, kept }, roles) {
    // The columns in use come first, so that a phone shows them without scrolling.
    const used = [...roles.keys()].map((position) => table.columns.find(({ at }) => at === position));
    const columns = [...used, ...table.columns.filter(({ at }) => !roles.has(at))].slice(0, MOST.columns);
    const heading = ({ at, name, title }) =>
      make("span", {}, short(name) || capital(title), make("small", { class: roles.has(at) ? "role" : "" }, roles.get(at) ?? (roles.size > 1 ? "not used" : "")));
    const line = (row) => {
      const { number, cells } = table.rows[row];
      const shown = columns.map(({ at }) => short(cells[at]));
      return [String(number), ...(kept.includes(row) ? shown : shown.map((text) => make("td", {}, make("s", {}, text))))];
    };
    const size = table.rows.length;
    const positions = (from, length) => Array.from({ length }, (_, i) => line(from + i));
    const gap = ["…", ...columns.map(() => "")];
    const lines = size > MOST.first + MOST.last + 1 ? [...positions(0, MOST.first), gap, ...positions(size - MOST.last, MOST.last)] : positions(0, size);
    const hidden = table.columns.length - columns.length;
    return Figures.table(`${counted(size, "rows")}${hidden ? `, with ${counted(hidden, "more columns")} not shown` : ""}`, ["Row", ...columns.map(heading)], lines);
  }

  function classes({ labelled, counts }, rows, cases) {
    const tallies = labelled.map(({ values, codes }) => {
      const tally = new Map();
      for (const row of rows.kept) tally.set(values[codes[row]], (tally.get(values[codes[row]]) ?? 0) + (counts?.values[counts.codes[row]] ?? 1));
      return tally;
    });
    const labels = Classes.of(labelled, rows);
    if (labels.length > Classes.MOST.classes) return "";
    const name = (label) => `${label ? short(label) : "(empty)"}${label === cases?.classes[cases.positive] ? " (positive)" : ""}`;
    const lines = labels.map((label) => [name(label), ...tallies.map((tally) => amount(tally.get(label) ?? 0))]);
    if (tallies.some((tally) => tally.has(null))) lines.push(["(no answer)", ...tallies.map((tally) => amount(tally.get(null) ?? 0))]);
    return Figures.table(`Cases in ${labels.length > 2 ? `each of ${amount(labels.length)} classes` : "each class"}`, ["Class", ...labelled.map(({ name, title }) => short(name) || capital(title))], lines);
  }

  function menu({ key, label, options, value }, answers) {
    const choices = [...(value === undefined ? [["", "Choose…"]] : []), ...options.map(([, text], i) => [i, text])];
    const select = make("select", { "data-decision": key }, ...Form.options(choices));
    select.value = value === undefined ? "" : options.findIndex(([option]) => option === value);
    select.addEventListener("input", () => select.value && answers.set(key, options[select.value][0]));
    return Form.labelled(value === undefined ? `${label}: all the choices` : label, select);
  }

  function show(reading) {
    const { interview, rows, roles, tallied, cases } = reading ?? {};
    const decisions = interview?.decisions ?? [];
    const focused = document.activeElement?.dataset.decision;
    const titles = rows?.table.titles ?? [];
    const title = titles.length ? [make("small", {}, `The title above the table was skipped: ${quoted(titles[0].cells.filter(Boolean).join(" "))}`)] : [];
    sample.replaceChildren(...(rows ? [div("beside-each-other", ends(rows, roles), ...(tallied ? [classes(tallied, rows, cases)] : [])), ...title] : []));
    const menusOf = (test) => decisions.filter(test).map((decision) => menu(decision, interview.answers));
    menus.replaceChildren(...menusOf(({ value }) => value !== undefined));
    pending.replaceChildren(...menusOf(({ needsMenu }) => needsMenu));
    changes.hidden = !menus.children.length;
    element.hidden = !rows && changes.hidden;
    if (focused === undefined) return;
    // The menu that was just used has been replaced, and the keyboard must not lose its place.
    const same = [...menus.querySelectorAll("select")].find(({ dataset }) => dataset.decision === focused);
    (same && changes.open ? same : Form.element.querySelector(".headline")).focus();
  }

  return { element, pending, show: Form.remembered(show) };
})();
