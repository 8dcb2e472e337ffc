// What the explorer and the calculator share.
const Widgets = (() => {
  const SVG_TAGS = new Set(["svg", "g", "rect", "line", "path", "circle", "text"]);

  // Children that are strings become text, never markup.
  function make(tag, attributes = {}, ...children) {
    const element = SVG_TAGS.has(tag)
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  // A confusion matrix around whatever `content` gives for each cell.
  function matrix(content) {
    const head = (scope, text) => make("th", { scope }, text);
    const row = (name, ...cells) =>
      make("tr", {}, head("row", name), ...cells.map((c) => make("td", { class: c }, content(c))));
    return make(
      "table",
      { class: "fourfold" },
      make("tr", {}, make("td"), head("col", "predicted positive"), head("col", "predicted negative")),
      row("actual positive", "tp", "fn"),
      row("actual negative", "fp", "tn"),
    );
  }

  // Puts a widget in each figure that asks for it. The picture stays, for print.
  function mount(name, build) {
    for (const figure of document.querySelectorAll(`figure[data-widget="${name}"]`)) {
      const parts = build(JSON.parse(figure.dataset.values));
      figure.prepend(make("div", { class: `widget ${name}` }, ...parts));
      figure.classList.add("live");
    }
  }

  return { make, matrix, mount };
})();
