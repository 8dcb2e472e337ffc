// A chapter comes before the reference's entry for a word, and the chapter named for it comes first.
var Scorer = {
  score([page, , , , score]) {
    const query = new URLSearchParams(location.search).get("q").trim().toLowerCase();
    return score + (page.startsWith("guide/") ? 3 : 0) + (page === `guide/${query}` ? 100 : 0);
  },
  objNameMatch: 3,
  objPartialMatch: 1,
  objPrio: { 0: 5, 1: 3, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};
