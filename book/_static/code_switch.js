// The switch that hides the code of every cell. This runs in the head, before anything is drawn.
(() => {
  const KEY = "softsvm-code";
  const root = document.documentElement;
  const button = document.createElement("button");

  // Where storage is refused, the tab's name carries the choice from page to page.
  function recall() {
    try {
      return localStorage.getItem(KEY);
    } catch {
      return window.name;
    }
  }

  function remember(choice) {
    try {
      localStorage.setItem(KEY, choice);
    } catch {
      window.name = choice;
    }
  }

  function apply(choice) {
    const hidden = choice === "hidden";
    root.classList.toggle("code-hidden", hidden);
    button.textContent = hidden ? "Show code" : "Hide code";
  }

  button.className = "code-switch";
  button.addEventListener("click", () => {
    const choice = root.classList.contains("code-hidden") ? "shown" : "hidden";
    apply(choice);
    remember(choice);
  });

  apply(recall());
  addEventListener("pageshow", () => apply(recall())); // Back can restore a page as it was left
  addEventListener("DOMContentLoaded", () => {
    if (document.querySelector(".cell_input"))
      document.querySelector(".article-header-buttons").prepend(button);
  });
})();
