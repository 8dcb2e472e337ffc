// What the calculator's forms share: controls, reading what was typed, and laying out an answer.
globalThis.Form = (() => {
  const { make, div, amount } = Widgets;
  const form = document.querySelector("form.calculator");
  const controls = {};

  // Something that the reader must put right. It names the controls at fault.
  class Problem extends Error {
    constructor(message, ...names) {
      super(message);
      this.names = names;
    }
  }

  // Something that only the reader knows. Each choice is [text, what choosing it does].
  class Question extends Problem {
    constructor(message, choices, ...names) {
      super(message, ...names);
      this.choices = choices;
    }
  }

  function control(name, tag, attributes, ...children) {
    controls[name] = make(tag, { name, ...attributes }, ...children);
    return controls[name];
  }

  const labelled = (label, element, hint) =>
    make("label", { class: "field" }, make("span", {}, label), element, ...(hint ? [make("small", {}, hint)] : []));
  const options = (choices) => choices.map(([value, text]) => make("option", { value }, text));
  const countBox = (name, title) => control(name, "input", { inputmode: "numeric", "aria-label": title });
  const numberField = (name, label, hint, inputmode = "decimal") =>
    labelled(label, control(name, "input", { inputmode, "data-title": label }), hint);
  const menu = (name, label, choices) => labelled(label, control(name, "select", {}, ...options(Object.entries(choices))));
  const confidenceMenu = () => menu("confidence", "Confidence level", { 0.95: "95%", 0.9: "90%", 0.99: "99%" });
  const confidence = () => Number(controls.confidence.value);

  const titleOf = (name) => controls[name].dataset.title ?? controls[name].getAttribute("aria-label");

  function refuse(name, complaint) {
    throw new Problem(`“${titleOf(name)}” ${complaint}`, name);
  }

  // An empty box is unknown, and never zero.
  function readCount(name, most = 1e15) {
    const text = controls[name].value.trim();
    if (!text) return undefined;
    if (/^[-−]\d/.test(text)) refuse(name, "cannot be negative.");
    if (!/^(\d+|[1-9]\d{0,2}([,_'’\s]\d{3})+)$/.test(text)) {
      refuse(name, `must be a whole number, such as 45 or 1,000, and not “${text.slice(0, 30)}”.`);
    }
    const count = Widgets.readNumber(text);
    if (count > most) refuse(name, `is too large. The limit is ${amount(most)}.`);
    return count;
  }

  // A typed percentage, as a share.
  function readPercent(name, { mayBeAll = false } = {}) {
    const text = controls[name].value.trim();
    if (!text) return undefined;
    const number = Widgets.readNumber(text);
    if (!(number > 0 && (number < 100 || (number === 100 && mayBeAll)))) {
      refuse(name, `must be a percentage above 0 and ${mayBeAll ? "at most" : "below"} 100, and not “${text.slice(0, 30)}”.`);
    }
    if (number < 1 && !text.endsWith("%")) {
      const choices = [asTyped(number / 100), asTyped(number)].map((meaning) => [meaning, () => (controls[name].value = meaning)]);
      throw new Question(`In “${titleOf(name)}”, does ${text} mean ${choices[0][0]} or ${choices[1][0]}?`, choices, name);
    }
    return tidy(number / 100);
  }

  const tidy = (number) => Number(number.toPrecision(14));
  const asTyped = (share) => `${tidy(100 * share).toLocaleString("en-US", { maximumFractionDigits: 12 })}%`;
  const LIST = new Intl.ListFormat("en-GB");
  const listing = (words) => LIST.format(words);
  const quoted = (text, most = 40) => `“${(text.length > most ? `${text.slice(0, most)}…` : text).replace(/\s+/g, " ")}”`;
  // Such as "1 positive case", from a count and a plural.
  const counted = (count, things) => `${amount(count)} ${count === 1 ? things.replace(/s$/, "") : things}`;
  // Two digits, or enough to tell an interval's ends apart.
  const digitsFor = ({ low, high }) => (high > low ? Math.max(2, Math.ceil(-Math.log10((high - low) / 2))) : 2);
  // The argument that sets the confidence level in Python, unless it is the default.
  const confidenceArgument = () => (confidence() === 0.95 ? "" : `, confidence=${confidence()}`);

  // Works a thing out again only when what it depends on has changed.
  function remembered(compute) {
    let [keys, result] = [];
    return (...given) => {
      if (!keys || given.some((key, i) => key !== keys[i])) [result, keys] = [compute(...given), given];
      return result;
    };
  }

  // Gives each option of a menu its own contents for these boxes, so that a number never changes its meaning.
  function keepApart(name, boxes) {
    const kept = new Map();
    let current;
    form.addEventListener("answer", () => (current = controls[name].value));
    form.addEventListener("clear", () => kept.clear());
    controls[name].addEventListener("input", () => {
      kept.set(current, boxes.map((box) => controls[box].value));
      boxes.forEach((box, i) => (controls[box].value = kept.get(controls[name].value)?.[i] ?? ""));
    });
  }

  // Buttons that fill the form with an example, and that empty it.
  function starters(example) {
    const clear = () => {
      for (const box of form.querySelectorAll("input[inputmode], textarea")) box.value = "";
      form.dispatchEvent(new Event("clear"));
    };
    const fill = () => {
      clear();
      for (const [name, value] of Object.entries(example())) controls[name].value = value;
    };
    return div("buttons", Widgets.button("Show an example", fill), Widgets.button("Clear", clear));
  }

  // The controls that differ from an empty form, as [name, value].
  const settings = () =>
    Object.values(controls).filter((box) => (box.options ? box.selectedIndex > 0 : box.value)).map((box) => [box.name, box.value]);

  function restore(entries) {
    for (const [name, typed] of entries) {
      const box = Object.hasOwn(controls, name) && controls[name];
      if (box && (!box.options || [...box.options].some((option) => option.value === typed))) box.value = typed;
    }
  }

  function keepInAddress() {
    const query = `${new URLSearchParams(settings())}`;
    history.replaceState(null, "", `${location.pathname}${query && "?"}${query}${location.hash}`);
  }

  // `solve` gives { sentence, details, code, further } and what TakeAway offers, or throws a Problem.
  // A line break in the sentence starts a paragraph. `parts` go above the answer, `notes` under its
  // sentence, and `between` above its details. A private form leaves the address alone.
  function mount({ parts, notes = [], between = [], solve, isPrivate = false, start = new URLSearchParams(location.search) }) {
    const headline = make("p", { class: "headline", role: "status", tabindex: -1 });
    const [choices, rest] = [make("div", { class: "choices", role: "group", "aria-label": "Your answer" }), div("details")];
    const takeaway = TakeAway.bar();

    function choice([text, choose]) {
      const button = make("button", { type: "button" }, text);
      button.addEventListener("click", () => {
        choose();
        refresh();
        headline.focus(); // the button has gone, and the next Tab should reach the next question
      });
      return button;
    }

    function answer() {
      let [found, problem] = [];
      try {
        found = solve();
      } catch (thrown) {
        if (!(thrown instanceof Problem)) throw thrown;
        [found, problem] = [{ sentence: thrown.message }, thrown];
      }
      for (const [name, box] of Object.entries(controls)) box.setAttribute("aria-invalid", Boolean(problem?.names.includes(name)));
      headline.dataset.state = problem?.choices ? "question" : problem ? "problem" : found.code ? "answer" : "waiting";
      // Only a change is written, since a screen reader speaks each one.
      if (headline.textContent !== found.sentence) headline.replaceChildren(...found.sentence.split(/(?<=\n)/).map((part) => make("span", {}, part)));
      choices.replaceChildren(...(problem?.choices ?? []).map(choice));
      rest.replaceChildren(...(found.details ?? []), ...(found.code ? [TakeAway.python("The same in Python", found.code)] : []), ...(found.further ?? []));
      takeaway.offer(found);
      form.dispatchEvent(new Event("answer"));
    }

    form.replaceChildren(...parts, headline, choices, ...notes, takeaway.element, ...between, rest);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", answer);
    restore(start);
    if (!isPrivate) {
      form.addEventListener("input", keepInAddress);
      // Going Back past an anchor returns to an older address, and must not undo what was typed since.
      addEventListener("popstate", keepInAddress);
    }
    answer();
  }

  const refresh = () => form.dispatchEvent(new Event("input"));

  return {
    ...{ Problem, Question, element: form, controls, control, labelled, options, countBox, numberField, menu, confidenceMenu },
    ...{ starters, keepApart, settings, mount, refresh, remembered, confidence, confidenceArgument, readCount, readPercent },
    ...{ asTyped, listing, quoted, counted, digitsFor },
  };
})();
