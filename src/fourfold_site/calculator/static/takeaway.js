// Taking an answer away: as a table on the clipboard, on paper, as a link, or as Python.
globalThis.TakeAway = (() => {
  const { make, div } = Widgets;
  const MOST_CODE_SHOWN = 400; // characters in a line

  // A button that copies something, and says in `status` whether it could.
  function copier(label, status, done, copy) {
    const button = make("button", { type: "button" }, label);
    button.addEventListener("click", async () => {
      try {
        await copy();
        status.textContent = done;
      } catch {
        status.textContent = "The browser did not allow the copy. Select what you need, and copy it yourself.";
      }
    });
    return button;
  }

  // Documents take the HTML, and plain text has tabs between its cells. The reader's own words are always
  // inside quotation marks, so no spreadsheet can take "007" for a number or "=A1" for a formula.
  function copyTables({ sentence, notes = [], tables }) {
    const row = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
    const paragraph = (text) => make("p", {}, text);
    const html = make(
      "div",
      {},
      ...tables.flatMap(({ header, rows }) => [
        make("table", { border: 1, cellpadding: 4, style: "border-collapse: collapse" }, row("th", header), ...rows.map((cells) => row("td", cells))),
        make("br"),
      ]),
      ...[...sentence.split("\n"), ...notes].map(paragraph),
    );
    const blocks = tables.map(({ header, rows }) => [header, ...rows].map((cells) => cells.join("\t")).join("\n"));
    const forms = { "text/html": html.innerHTML, "text/plain": [...blocks, [sentence, ...notes].join("\n")].join("\n\n") };
    const blobs = Object.entries(forms).map(([type, text]) => [type, new Blob([text], { type })]);
    return navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
  }

  // `offer` takes an answer. Its `tables` are { header, rows } of text, and its `link` is an address,
  // or null if counts cannot stand for it. Without a `link`, the page's own address does.
  function bar() {
    let found;
    const status = make("small", { role: "status" });
    const table = copier("Copy the results", status, "Copied. Paste into a document or a spreadsheet.", () => copyTables(found));
    const link = copier("Copy a link", status, "Copied. The link holds only counts and settings.", () =>
      navigator.clipboard.writeText(new URL(found.link ?? location.href, location.href).href),
    );
    const printer = make("button", { type: "button" }, "Print");
    printer.addEventListener("click", () => print());
    const element = div("takeaway", div("buttons", table, link, printer), status);
    const offer = (answer) => {
      found = answer;
      [element.hidden, link.hidden, status.textContent] = [!found.tables, found.link === null, ""];
    };
    return { element, offer };
  }

  // `code` is a list of lines, any of which may be a function, so that long data is written out only on request.
  function python(summary, code, ...introduction) {
    const lines = () => code.map((line) => (typeof line === "function" ? line() : line));
    const [shown, status] = [make("pre", { tabindex: 0 }), make("small", { role: "status" })];
    const copy = copier("Copy the code", status, "Copied.", () => navigator.clipboard.writeText(lines().join("\n")));
    const install = make("a", { href: "../install.html" }, "Install the package");
    const fold = make("details", { class: "python" }, make("summary", {}, summary), ...introduction, shown, make("p", {}, copy, " ", install, " ", status));
    const shorten = (line) => (line.length > MOST_CODE_SHOWN ? `${line.slice(0, MOST_CODE_SHOWN)} … (“Copy the code” gives the rest)` : line);
    fold.addEventListener("toggle", () => (shown.textContent = lines().map(shorten).join("\n")));
    return fold;
  }

  return { bar, python };
})();
