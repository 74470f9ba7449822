// Sphinx's weights, but a section whose heading matches comes before any page that has the words.
var Scorer = {
  score: ([, , anchor, description, score]) => score + (anchor && !description ? 50 : 0),
  objNameMatch: 11, objPartialMatch: 6, objPrio: { 0: 15, 1: 5, 2: -5 }, objPrioDefault: 0,
  title: 15, partialTitle: 7, term: 5, partialTerm: 2,
};
