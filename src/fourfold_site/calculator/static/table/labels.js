// Which labels are blanks, footers or one class spelt in two ways. LABEL_RULES comes from the package.
globalThis.Labels = (() => {
  const [blanks, maybeBlanks] = [LABEL_RULES.blanks, LABEL_RULES.maybeBlanks].map((list) => new Set(list));
  const synonyms = new Map(Object.entries(LABEL_RULES.synonyms));
  const footer = new RegExp(`^(?:${LABEL_RULES.footer})$`);

  // A mark such as "-" is a class if there is only one other label.
  const isMissing = (label, labels = Infinity) => blanks.has(label) || (maybeBlanks.has(label) && labels > 2);
  const isFooter = (label) => footer.test(label);

  // The plain forms of a label. Two labels that share one are probably the same class.
  function spellings(label) {
    const folded = label.normalize("NFKC").toUpperCase().toLowerCase(); // so that ß meets ss
    const text = folded.replace(/[\ufeff\u200b]/g, "").replace(/[_\s]+/g, " ").trim().replace(/^([^.].*)\.0{0,2}$/, "$1");
    return /^\d+$/.test(text) ? [text.replace(/^0+(?=.)/, "")] : (synonyms.get(text) ?? [text]);
  }

  // A test of whether a label is spelt like any of these.
  function among(labels) {
    const known = new Set([...new Set(labels)].flatMap(spellings));
    return (label) => spellings(label).some((spelling) => known.has(spelling));
  }

  // The labels in groups that look alike. "Yes" joins "Y" to "1", so the words come first.
  function grouped(labels) {
    const groups = new Map();
    const spelt = labels.map((label) => [label, spellings(label)]).sort(([, a], [, b]) => b.length - a.length);
    for (const [label, forms] of spelt) {
      const group = forms.map((form) => groups.get(form)).find(Boolean) ?? [];
      group.push(label);
      for (const form of forms) groups.set(form, group);
    }
    return [...new Set(groups.values())];
  }

  return { isMissing, isFooter, spellings, among, grouped };
})();
