// Ranks the book's sections for a query, by BM25 with weighted fields. A question seldom uses only
// the book's words, so a section also holds the questions that search-words.yml lists for it.
const Ranking = (() => {
  // What a word counts for, by where it stands. A section's titles are its heading and its
  // questions. Code repeats its names, and explains little.
  const WEIGHTS = { title: 4, bold: 4, page: 2, prose: 1, code: 0.1 };
  // BM25's k1 for a section, and for a whole page. They are high, to leave room for titles.
  const SATURATION = { section: 4, page: 15 };
  const LENGTH_DISCOUNT = 0.75; // BM25's b
  const CONTEXT = 1.5; // what the page's match adds to that of each of its sections
  const PAIR = 0.4; // a bonus for two words that are side by side, as they were in the query
  const CHARACTER = 0.2; // of Chinese, where a word takes several
  const EXACT = 2; // a section that has just what was asked
  const ASIDE = 0.55; // a section with no questions, which mentions what another explains

  const CHINESE = new RegExp(Object.keys(WORDS.english).join("|"), "g");

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const weightOf = (passage) => (passage.isCode ? WEIGHTS.code : WEIGHTS.prose);
  const pairs = (terms) => terms.slice(1).map((term, at) => `${terms[at]} ${term}`);

  function place(text, weight, passage) {
    const terms = Terms.of(text);
    return { text, weight, passage, keys: [...terms, ...pairs(terms)], phrase: terms.join() };
  }

  function read(section) {
    const listed = WORDS.questions[section.path.match(/([^/]*)\.html/)[1]]?.[section.anchor];
    const questions = listed?.match(/[^?;]+[?;]/g) ?? [];
    const titles = [section.heading.join(" "), ...questions].map((text) => place(text, WEIGHTS.title));
    const passages = section.passages.map((it) => place(it.pieces.join(" "), weightOf(it), it));
    const bold = section.passages.flatMap((it) => it.bold.map((text) => place(text, WEIGHTS.bold, it)));
    const places = [...titles, ...passages, ...bold, place(section.page, WEIGHTS.page)];
    return { section, heading: titles[0], titles, passages, bold, places };
  }

  // For each item, a function that says how strongly, from 0 to 1, its places hold a key.
  function strengths(items, placesOf, saturation) {
    const length = (item) => sum(placesOf(item).map(({ keys, weight }) => keys.length * weight));
    const meanLength = sum(items.map(length)) / items.length;
    function strength(item) {
      const counts = new Map();
      for (const { keys, weight } of placesOf(item))
        for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + weight);
      const damping = saturation * (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * length(item)) / meanLength);
      return (key) => 1 - damping / ((counts.get(key) ?? 0) + damping);
    }
    return new Map(items.map((item) => [item, strength(item)]));
  }

  const entries = SECTIONS.map(read);
  const paths = [...new Set(SECTIONS.map(({ path }) => path))];
  const onPage = (path) => entries.flatMap(({ section, places }) => (section.path === path ? places : []));
  const inSection = strengths(entries, ({ places }) => places, SATURATION.section);
  const inPage = strengths(paths, onPage, SATURATION.page);

  const holders = new Map(); // how many sections hold each key
  for (const { places } of entries)
    for (const key of new Set(places.flatMap(({ keys }) => keys))) holders.set(key, (holders.get(key) ?? 0) + 1);
  const rarity = (key) => Math.log((entries.length + 1) / ((holders.get(key) ?? 0) + 0.5));

  // The keys that stand for a word, of which only the best met counts. A word that the book lacks
  // may be the start of others, and is then as common as the commonest of them.
  function wishFor(term) {
    const keys = holders.has(term) ? [term] : [term, ...Terms.completing(term, holders.keys())];
    return { keys, worth: Math.min(...keys.map(rarity)) * (/\p{sc=Han}/u.test(term) ? CHARACTER : 1) };
  }
  const wishForPair = (key) => ({ keys: [key], worth: PAIR * rarity(key) });

  // The place of an API entry that the query names: its heading, or a parameter or an attribute.
  function named({ section, heading, bold }, query) {
    if ([section.anchor, heading.text].includes(query)) return heading;
    return bold.find(({ text }) => query.match(/\w+_\w*/g)?.includes(text));
  }

  // The place of any other section that is just what was asked: a bold term, a title, a quotation.
  function worded({ titles, passages, bold }, phrase) {
    const isLong = phrase.split(",").length > 4;
    const terms = bold.filter(({ text }) => !/[.?]$/.test(text));
    const whole = [...terms, ...titles].find((place) => place.phrase === phrase);
    return whole ?? passages.find((place) => isLong && place.phrase.includes(phrase));
  }

  // The matching sections, best first, each with the anchor to open and the passage to quote.
  function search(query) {
    const terms = Terms.of(query);
    const english = (query.match(CHINESE) ?? []).flatMap((word) => Terms.of(WORDS.english[word]));
    const phrase = (english.length ? english : terms).join();
    const asked = [...terms, ...english];
    const wishes = [...[...new Set(asked)].map(wishFor), ...[...new Set(pairs(asked))].map(wishForPair)];
    // How well the wishes are met, given how strongly, from 0 to 1, each key is present.
    const met = (strength) => sum(wishes.map(({ keys, worth }) => worth * Math.max(...keys.map(strength))));
    // The first of the places that meet them best. A heading is no better than prose here.
    const within = ({ keys, weight }) => met((key) => keys.includes(key) * Math.min(weight, WEIGHTS.prose));
    const best = (places) => places.toSorted((a, b) => within(b) - within(a))[0];

    function result(entry) {
      const { section, heading, titles, passages } = entry;
      const isApi = section.path.endsWith("/api.html");
      const exact = isApi ? named(entry, query.trim()) : worded(entry, phrase);
      const match = met(inSection.get(entry)) + CONTEXT * met(inPage.get(section.path));
      const share = (exact ? EXACT : 1) * (titles.length > 1 ? 1 : ASIDE);
      const score = isApi && exact ? Number.MAX_VALUE : share * match;
      const { anchor } = (exact ?? best([heading, ...passages])).passage ?? section;
      const passage = exact === heading ? section.passages[0] : exact?.passage ?? best(passages)?.passage;
      return { section, score, anchor, passage };
    }
    const matching = entries.filter((entry) => met(inSection.get(entry)) > 0);
    const results = matching.map(result).sort((a, b) => b.score - a.score);
    return { results, terms: new Set(wishes.flatMap(({ keys }) => keys)) };
  }

  return { search };
})();
