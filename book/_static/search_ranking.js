// Ranks the book's sections for a query, by BM25 with weighted fields. A section need not hold
// every word, since a question seldom uses only the book's.
const Ranking = (() => {
  // What a word counts for, by where it stands. Code repeats its names, and explains little.
  const WEIGHTS = { heading: 8, prose: 1, page: 0.5, code: 0.1 };
  const SATURATION = 2; // BM25's k1, at the top of its usual range, to leave room for headings
  const LENGTH_DISCOUNT = 0.4; // BM25's b; at the usual 0.75, one-line exercises crowd the top
  const PAIR = 0.25; // a bonus for two words that are side by side, as they were in the query
  const STAND_IN = 0.7; // a synonym or a completion is worth less than the word that was typed
  const API_SHARE = 0.7; // unless it is asked for by name, a function comes after its explanation

  // The book's symbols and images with their standard names, as in notation.md, and everyday ones.
  const SYNONYMS = [
    "lambda alpha multiplier pull",
    "xi slack",
    "b intercept bias offset",
    "price penalty cost",
    "cap box bound",
    "band margin",
    "boundary hyperplane",
    "tight active binding",
    "min minimum minimise",
    "max maximum maximise",
    "solution optimum answer",
  ].map(Terms.of);

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const pairs = (terms) => terms.slice(1).map((term, at) => `${terms[at]} ${term}`);

  function keysOf(pieces) {
    const terms = Terms.of(pieces.join(" "));
    return [...terms, ...pairs(terms)];
  }

  function read(section) {
    const { anchor, heading, page } = section;
    const places = [
      { anchor, weight: WEIGHTS.heading, keys: keysOf(heading) },
      ...section.passages.map((passage) => ({
        passage,
        anchor: passage.anchor,
        weight: passage.isCode ? WEIGHTS.code : WEIGHTS.prose,
        keys: keysOf(passage.pieces),
      })),
      { anchor, weight: WEIGHTS.page, keys: keysOf([page]) },
    ];
    const counts = new Map();
    for (const { keys, weight } of places)
      for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + weight);
    return { section, places, counts, length: sum([...counts.values()]) };
  }

  const entries = SECTIONS.map(read);
  const meanLength = sum(entries.map((entry) => entry.length)) / entries.length;
  const holders = new Map(); // how many sections hold each key
  for (const { counts } of entries)
    for (const key of counts.keys()) holders.set(key, (holders.get(key) ?? 0) + 1);

  function rarity(key) {
    const held = holders.get(key) ?? 0;
    return Math.log(1 + (entries.length - held + 0.5) / (held + 0.5));
  }

  // A word that the book lacks may be the start of one that it has.
  function standIns(term) {
    const synonyms = SYNONYMS.find((group) => group.includes(term));
    if (synonyms || holders.has(term)) return synonyms ?? [];
    return [...holders.keys()].filter((key) => key.startsWith(term) && !key.includes(" "));
  }

  // What a query asks for. Each wish is a list of keys, of which only the best met counts.
  function wishesOf(query) {
    const terms = Terms.of(query);
    const option = (key, share) => ({ key, worth: share * rarity(key) });
    const standIn = (key) => option(key, STAND_IN);
    return [
      ...[...new Set(terms)].map((term) => [option(term, 1), ...standIns(term).map(standIn)]),
      ...[...new Set(pairs(terms))].map((pair) => [option(pair, PAIR)]),
    ];
  }

  // How well the wishes are met, given how strongly, from 0 to 1, each key is present.
  function score(wishes, strength) {
    const best = (wish) => Math.max(...wish.map(({ key, worth }) => worth * strength(key)));
    return sum(wishes.map(best));
  }

  function sectionScore(wishes, { section, counts, length }) {
    const damping = SATURATION * (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * length) / meanLength);
    const share = section.isApi ? API_SHARE : 1;
    const saturated = (count = 0) => count / (count + damping);
    return share * score(wishes, (key) => saturated(counts.get(key)));
  }

  // The first of the places that meet the wishes best. A heading is no better than prose here.
  function bestPlace(wishes, places) {
    const scores = places.map(({ keys, weight }) =>
      score(wishes, (key) => (keys.includes(key) ? Math.min(weight, WEIGHTS.prose) : 0)),
    );
    return places[scores.indexOf(Math.max(...scores))];
  }

  // The matching sections, best first, each with the anchor to open and the passage to quote.
  function search(query) {
    const wishes = wishesOf(query);
    const isNamed = ({ isApi, anchor, heading }) =>
      isApi && [anchor, ...heading].includes(query.trim());
    const named = SECTIONS.filter(isNamed).map((section) => ({
      section,
      anchor: section.anchor,
      passage: section.passages[0],
    }));
    const ranked = entries
      .map((entry) => ({ ...entry, score: sectionScore(wishes, entry) }))
      .filter((entry) => entry.score > 0 && !isNamed(entry.section))
      .sort((a, b) => b.score - a.score)
      .map(({ section, places }) => ({
        section,
        anchor: bestPlace(wishes, places).anchor,
        passage: bestPlace(wishes, places.filter((place) => place.passage))?.passage,
      }));
    return { results: [...named, ...ranked], terms: new Set(wishes.flat().map(({ key }) => key)) };
  }

  return { search };
})();
