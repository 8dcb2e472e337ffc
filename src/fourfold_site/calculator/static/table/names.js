// What a column's name says about its role. Only whole words count, and only words with one meaning:
// "test", "diagnosis", "result" and "AI" can each name the truth or a prediction.
globalThis.Names = (() => {
  const words = (text) => text.split(" ");
  const TRUTH = words("actual actuals true truth gold reference observed");
  const BESIDE_TRUTH = words("y is the ground standard label labels class category value outcome status diagnosis answer result");
  const PLAIN_TRUTH = words("y label labels target class"); // as a whole name, if every other column is a prediction
  const PREDICTION = words("pred preds predicted prediction predictions yhat score scores prob proba probability model classifier");
  const COUNT = words("count counts n freq frequency times cases total");

  const wordsOf = (name) => name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase().match(/\p{L}+/gu) ?? [];
  const hasOneOf = (list) => (name) => wordsOf(name).some((word) => list.includes(word));
  const where = (names, test) => names.flatMap((name, i) => (test(name) ? [i] : []));

  // The position of the one column that is named as the truth, if there is just one.
  function truth(names) {
    const named = where(names, hasOneOf(TRUTH));
    if (named.length) {
      const isPlain = wordsOf(names[named[0]]).every((word) => TRUTH.includes(word) || BESIDE_TRUTH.includes(word));
      return named.length === 1 && isPlain ? named[0] : undefined;
    }
    const plain = where(names, (name) => PLAIN_TRUTH.includes(name.toLowerCase()));
    return plain.length === 1 && predictions(names).length === names.length - 1 ? plain[0] : undefined;
  }

  const predictions = (names) => where(names, hasOneOf(PREDICTION));

  return { truth, predictions, isCount: hasOneOf(COUNT) };
})();
