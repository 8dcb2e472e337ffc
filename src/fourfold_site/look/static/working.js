// Opens a checked number to show the working that the build left on it.
(() => {
  const numbers = [...document.querySelectorAll("[data-working]")];
  const card = Object.assign(document.createElement("div"), { className: "working", role: "status" });
  document.querySelector("article").append(card);
  document.body.classList.add("has-working");
  let opened = null;
  const close = Object.assign(document.createElement("button"), { type: "button", ariaLabel: "Close", textContent: "×" });

  // The card goes on the side of its number that has room, and otherwise covers the number.
  function place() {
    if (!opened) return;
    const [gap, line] = [8, [...opened.getClientRects()].at(-1)];
    if (!line) return show(null); // its fold was closed
    const { offsetWidth: width, offsetHeight: height } = card;
    const ceiling = Math.max(document.querySelector(".mobile-header")?.getBoundingClientRect().bottom ?? 0, 0) + gap;
    const lowest = innerHeight - gap - height;
    const [below, above] = [line.bottom + gap, line.top - gap - height];
    const top = below <= lowest ? below : above >= ceiling ? above : lowest;
    const left = Math.min(line.left - 2 * gap, document.documentElement.clientWidth - width - gap);
    const origin = card.offsetParent.getBoundingClientRect();
    card.style.left = `${Math.max(left, gap) - origin.left}px`;
    card.style.top = `${top - origin.top}px`;
  }

  function dismiss() {
    if (card.contains(document.activeElement)) opened.focus({ preventScroll: true });
    show(null);
  }
  close.addEventListener("click", dismiss);

  function show(number) {
    opened?.classList.remove("open");
    if (opened?.role) opened.ariaExpanded = "false";
    opened = number;
    card.innerHTML = number ? `<strong>Checked by the build</strong><div>${number.dataset.working}</div>` : "";
    if (number) card.append(close);
    number?.classList.add("open");
    if (number?.role) number.ariaExpanded = "true";
    place();
  }

  // Each section has one tab stop, which the arrow keys move. Other numbers stay plain text.
  const sectionOf = (number) => number.closest("details, section");
  function makeStop(number) {
    for (const other of numbers.filter((n) => sectionOf(n) === sectionOf(number) && n !== number)) {
      for (const name of ["tabindex", "role", "aria-expanded"]) other.removeAttribute(name);
    }
    Object.assign(number, { tabIndex: 0, role: "button", ariaExpanded: String(number === opened) });
  }
  new Map(numbers.toReversed().map((number) => [sectionOf(number), number])).forEach(makeStop);

  document.addEventListener("click", ({ target }) => {
    if (card.contains(target)) return;
    const number = target.closest("[data-working]");
    const selecting = number && !getSelection().isCollapsed;
    show(number === opened || selecting ? null : number);
    if (number && !selecting) {
      makeStop(number);
      number.focus({ preventScroll: true, focusVisible: false });
    }
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") return dismiss();
    if (event.key === "Tab") {
      // Tab goes from a number to the link in its card, and from there on through the page.
      const link = card.querySelector("a");
      if (!link || event.target !== opened || event.shiftKey) return dismiss();
      link.focus();
      return event.preventDefault();
    }
    const number = event.target;
    if (!numbers.includes(number) || event.altKey || event.ctrlKey || event.metaKey) return;
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move) {
      const visible = numbers.filter((n) => n.checkVisibility());
      const next = visible[visible.indexOf(number) + move] ?? number;
      makeStop(next);
      next.focus();
      if (opened) show(next);
    } else if (event.key === "Enter" || event.key === " ") {
      show(number === opened ? null : number);
    } else return;
    event.preventDefault();
  });

  addEventListener("resize", place);
  document.querySelector("article").addEventListener("scroll", place, true);
})();
