// Where the table comes from: the box, a paste too long for it, or a file. Nothing is sent anywhere.
globalThis.Source = (() => {
  const { make, amount } = Widgets;
  const MOST = { shown: 50_000, megabytes: 30 }; // a browser takes seconds to lay out a longer text
  const WORKBOOK_READER = new URL("vendor/read-excel-file.min.js", document.currentScript.src);
  const box = Form.control("text", "textarea", { rows: 4, wrap: "off", spellcheck: "false", autocapitalize: "off", placeholder: "Paste here" });
  const picker = make("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xlsm", hidden: "" });
  // What the box only stands for: { name, sheets } or { name, failure } or { name, isLoading }.
  let held = null;

  function hold(what) {
    held = what;
    box.readOnly = Boolean(held);
    if (held) box.value = `${held.name ? `The file ${held.name}` : "A long paste"} is in use. Paste or open another table to replace it.`;
  }

  // On a phone, the answer would otherwise be under the keyboard or below the screen.
  function showAnswer() {
    Form.refresh();
    const headline = Form.element.querySelector(".headline");
    headline.focus({ preventScroll: true });
    (headline.nextElementSibling.children.length ? headline.nextElementSibling : headline).scrollIntoView({ block: "nearest" });
  }

  box.addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text");
    if (!held && !pasted.trim().includes("\n")) return; // part of a row, which the reader is editing
    event.preventDefault();
    const whole = held ? pasted : box.value.slice(0, box.selectionStart) + pasted + box.value.slice(box.selectionEnd);
    hold(whole.length > MOST.shown ? { sheets: [{ text: whole }] } : null);
    if (!held) box.value = whole;
    showAnswer();
  });

  const loadScript = (src) =>
    new Promise((resolve, reject) => {
      document.head.append(Object.assign(make("script", { src }), { onload: resolve, onerror: reject }));
    });

  function cellText(cell) {
    if (cell instanceof Date) return cell.toJSON()?.replace("T00:00:00.000Z", "") ?? "";
    return typeof cell === "boolean" ? String(cell).toUpperCase() : String(cell ?? "").replace(/\s+/g, " ");
  }

  // Each sheet becomes the text that copying it would give, so that both are read in one way.
  async function readWorkbook(file) {
    try {
      if (!globalThis.readXlsxFile) await loadScript(WORKBOOK_READER);
    } catch {
      return { failure: "The reader for workbooks could not be loaded. Check your connection, or copy and paste the cells." };
    }
    const sheets = (await readXlsxFile(file)).filter(({ data }) => data.some((cells) => cells.some((cell) => cell !== null)));
    if (!sheets.length) return { failure: "Every sheet of this workbook is empty." };
    const asText = (data) => Papa.unparse(data.map((cells) => cells.map(cellText)), { delimiter: "\t", newline: "\n" });
    return { sheets: sheets.map(({ sheet, data }) => ({ name: sheet, text: asText(data) })) };
  }

  // Unlike file.text(), a FileReader follows a byte order mark, which spreadsheets put before UTF-16.
  const readText = (file) =>
    new Promise((resolve, reject) => {
      Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result), onerror: reject }).readAsText(file);
    });

  async function readFile(file) {
    const failure = `${file.name} could not be read. Save it as an xlsx workbook with no password, or as “CSV UTF-8”, or copy and paste its cells.`;
    if (file.size > MOST.megabytes * 1e6) return { failure: `This file is too large. The limit is ${amount(MOST.megabytes)} MB. For more, use the package.` };
    try {
      if (/\.xls[xm]$/i.test(file.name)) return await readWorkbook(file);
      const text = await readText(file);
      return text.includes("\0") ? { failure } : { sheets: [{ text }] };
    } catch {
      return { failure };
    }
  }

  async function open(file) {
    if (!file) return;
    const loading = { name: file.name, isLoading: true };
    hold(loading);
    Form.refresh();
    const contents = await readFile(file);
    if (held !== loading) return; // the reader has moved on
    hold({ name: file.name, ...contents });
    showAnswer();
  }

  picker.addEventListener("input", (event) => event.stopPropagation());
  picker.addEventListener("change", () => {
    open(picker.files[0]);
    picker.value = ""; // so that the same file can be opened again, once it has been corrected
  });
  const hasFile = (event) => event.dataTransfer.types.includes("Files");
  Form.element.addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  Form.element.addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });
  Form.element.addEventListener("clear", () => hold(null));

  const opener = make("button", { type: "button", class: "primary" }, "Open a file");
  opener.addEventListener("click", () => picker.click());

  // The text of the table, or of the sheet that the reader picks.
  function textOf(source, interview) {
    if (typeof source === "string") return source;
    if (source.failure) throw new Form.Problem(source.failure, "text");
    const options = source.sheets.map(({ name }, i) => [i, Form.quoted(name ?? "")]);
    const question = "Which sheet holds the cases?";
    return source.sheets[options.length > 1 ? interview.settle({ key: "sheet", label: "Sheet", question, options }) : 0].text;
  }

  return { box, opener, picker, hold, textOf, current: () => held ?? box.value };
})();
