// Numbers as spreadsheets write them.
globalThis.Numbers = (() => {
  const NUMBER = /^[-+−]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?\s?%?$/i;
  const GROUPED = /^[-+−]?[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?$/;

  // NaN if the text is no number. A lone comma or point marks decimals, unless `isGrouped`.
  function read(text, isGrouped = false) {
    const separator = (isGrouped || !NUMBER.test(text)) && GROUPED.exec(text)?.[1];
    const plain = separator ? text.replaceAll(separator, "") : text;
    if (!NUMBER.test(plain)) return NaN;
    const [digits, exponent = 0] = plain.replace("−", "-").replace(",", ".").replace(/\s?%/, "").split(/e/i);
    return Number(`${digits}e${exponent - 2 * text.endsWith("%")}`); // moving the exponent reads 57% as exactly 0.57
  }

  // Whether a mark could separate either thousands or decimals, as in 1,050.
  const isAmbiguous = (text) => read(text) !== read(text, true);

  // A number of cases, or NaN. It has no decimals, so its marks separate thousands.
  function count(text) {
    const number = text.endsWith("%") ? NaN : read(text, true);
    return Number.isInteger(number) && number >= 0 ? number : NaN;
  }

  return { read, isAmbiguous, count };
})();
