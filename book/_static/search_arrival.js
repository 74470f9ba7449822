// Brings the passage that a search result names into view. The browser's own jump falls short when
// the passage is folded or hidden, or when formulas above it change height as they are set.
addEventListener("DOMContentLoaded", async () => {
  const passage = document.querySelector("[id^=passage-]:target");
  if (!passage) return;
  for (const fold of document.querySelectorAll("details"))
    if (fold.contains(passage)) fold.open = true;

  // After Back or a reload, the reader's own place is the better one.
  if (performance.getEntriesByType("navigation")[0].type !== "navigate") return;
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  passage.scrollIntoView({ behavior: "instant" });
});
