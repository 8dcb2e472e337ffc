// Sphinx's own weights, but a chapter comes before the reference's entry for the same word.
var Scorer = {
  score: ([page, , , , score]) => score + (page.startsWith("guide/") ? 3 : 0),
  objNameMatch: 3,
  objPartialMatch: 1,
  objPrio: { 0: 5, 1: 3, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};
