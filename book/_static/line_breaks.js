// Lets a display formula that is too wide break where a textbook would. MathJax 3 sets it as a
// row of boxes that never wraps. Here the boxes are gathered into terms, and formulas.css lets the
// browser wrap between those, so a turned phone or a sheet of paper needs no new typesetting.
(() => {
  const SIGNS = new Set("+−=<>≤≥");
  const OPENING = new Set("([{⟨");
  const CLOSING = new Set(")]}⟩");
  const BARS = new Set("|‖∥");

  // A whole formula, or a line of a stack of them. A table of more columns is left as it is.
  const ROWS = "mjx-math, mjx-mtd:last-child:nth-child(-n + 2)";

  // MathJax draws a character from its class, such as mjx-c2B for +. A bracket may bear a power.
  function operator(box) {
    const base = box.matches("mjx-msup, mjx-msub, mjx-msubsup") ? box.firstChild : box;
    const code = base.querySelector(":scope:is(mjx-mo) > mjx-c")?.className.match(/mjx-c(\w+)/);
    return code && String.fromCodePoint(parseInt(code[1], 16));
  }

  const ems = (box) => parseFloat(box.querySelector(":scope > mjx-mspace")?.style.width);
  const afterQuad = (before) => ems(before) >= 1;
  const atSign = (before, box) => SIGNS.has(operator(box)) && !SIGNS.has(operator(before));

  // The boxes that may start a line: those outside all brackets that the rule allows.
  function starts(boxes, rule) {
    const found = [];
    let depth = 0;
    let inBars = false;
    let begun = false;
    for (const box of boxes) {
      if (begun && depth === 0 && !inBars && rule(box.previousSibling, box)) found.push(box);
      if (box.querySelector("mjx-c")) begun = true;
      const symbol = operator(box);
      if (OPENING.has(symbol)) depth += 1;
      if (CLOSING.has(symbol)) depth -= 1;
      if (BARS.has(symbol)) inBars = !inBars;
    }
    return found;
  }

  // Each term of the first rule is split again by the next, so a line breaks at a \quad first.
  function gather(row, [rule, ...weaker]) {
    if (!rule) return;
    const boxes = [...row.children].filter((box) => !box.matches("mjx-tstrut"));
    const breaks = starts(boxes, rule);
    if (!breaks.length) return gather(row, weaker);
    row.classList.add("breakable");
    const terms = [];
    for (const box of boxes) {
      if (!terms.length || breaks.includes(box)) terms.push(document.createElement("mjx-term"));
      terms.at(-1).append(box);
    }
    row.prepend(...terms);
    for (const term of terms) gather(term, weaker);
  }

  function allowBreaks(formula) {
    if (!formula.display) return;
    for (const row of formula.typesetRoot.querySelectorAll(ROWS)) gather(row, [afterQuad, atSign]);
  }

  // MathJax has put every formula on the page at step 200. A page without any has no MathJax.
  const forPage = (page) => [...page.math].forEach(allowBreaks);
  if (window.MathJax) MathJax.options.renderActions = { breaks: [201, forPage, allowBreaks] };
})();
