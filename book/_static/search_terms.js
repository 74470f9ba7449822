// Turns prose, TeX, code and queries alike into terms, so that λ, \lambda and "lambda" are one.
// `Stemmer` and `stopwords` are Sphinx's, from language_data.js. `WORDS` is search-words.yml.
const Terms = (() => {
  // In the order of Unicode, which has a second sigma for the end of a word.
  const GREEK = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron
    pi rho sigma sigma tau upsilon phi chi psi omega`.split(/\s+/);

  const SPELLINGS = new Map([
    ...GREEK.map((name, at) => [String.fromCodePoint("α".codePointAt(0) + at), name]),
    ...GREEK.flatMap((name) => [[`\\${name}`, name], [`\\var${name}`, name]]),
    ...["min", "max", "sum", "log"].map((name) => [`\\${name}`, name]),
    ...Object.entries(WORDS.spellings).flatMap(([word, ways]) => ways.map((way) => [way, word])),
  ]);

  const STOP_WORDS = new Set([...stopwords, ...WORDS.asking.trim().split(" ")]);
  const PHRASES = [...SPELLINGS.keys()].filter((way) => /[ /-]/.test(way));
  const WORD = new RegExp(
    [
      ...PHRASES.sort((a, b) => b.length - a.length).map((phrase) => `\\b${phrase}\\b`),
      /[<>!]=|[≤≥≠<>=∞]/.source,
      /\d+(\.\d+)*/.source,
      /\p{sc=Han}|\p{sc=Greek}/u.source, // Chinese has no spaces, nor has a product such as λy
      /[µ𝐀-𝟿]/u.source, // the letters of a formula that was copied from a page
      /\\?[\p{sc=Latin}\p{Mark}]+/u.source,
    ].join("|"),
    "giu",
  );

  const stemmer = new Stemmer();

  // The stem of one word, or nothing if the word says nothing: "the", or \frac.
  function stem(word) {
    const plain = word.normalize("NFKC").toLowerCase();
    const spelt = SPELLINGS.get(plain) ?? plain;
    if (STOP_WORDS.has(spelt) || spelt.startsWith("\\")) return undefined;
    const unaccented = spelt.replace(/\p{sc=Latin}/gu, (letter) => letter.normalize("NFD")[0]);
    const american = unaccented.replace(/is(?=(e[drs]?|ing|ations?)$)/, "iz"); // as Porter expects
    return stemmer.stemWord(american);
  }

  // A word's term is its stem, or that of the first of its synonyms.
  const groups = WORDS.synonyms.map((group) => group.split(" ").map(stem));
  const FIRST = new Map(groups.flatMap((group) => group.map((member) => [member, group[0]])));
  const termFor = (stem) => FIRST.get(stem) ?? stem;
  const completing = (start, terms) =>
    [...terms, ...FIRST.keys()].filter((it) => it.startsWith(start) && !it.includes(" ")).map(termFor);

  // The terms of a text, each with the place of its word.
  function locate(text) {
    return [...text.matchAll(WORD)]
      .map(({ 0: word, index }) => ({ term: termFor(stem(word)), start: index, end: index + word.length }))
      .filter((found) => found.term);
  }

  return { locate, completing, of: (text) => locate(text).map((found) => found.term) };
})();
