// Keeps the table and the reader's choices for as long as the tab is open, and nowhere else.
globalThis.Memory = (() => {
  const keyOf = (name) => `fourfold.spreadsheet.${name}`;

  // Whether it was kept. A browser may forbid storage, and allows a tab only a few megabytes.
  function keep(name, value) {
    try {
      sessionStorage.removeItem(keyOf(name)); // so that a failure never leaves an older table behind
      sessionStorage.setItem(keyOf(name), JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  function recall(name) {
    try {
      return JSON.parse(sessionStorage.getItem(keyOf(name)));
    } catch {
      return null;
    }
  }

  return { keep, recall };
})();
