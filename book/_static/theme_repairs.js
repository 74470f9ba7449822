// What the theme leaves undone.

// On a phone the contents are a drawer, which would stay open over the section just chosen.
addEventListener("click", ({ target }) => target.closest("dialog a[href]")?.closest("dialog").close());

// Opened in a tab, a source file is shown in whatever encoding the browser guesses.
addEventListener("DOMContentLoaded", () => {
  document.querySelector(".btn-download-source-button")?.setAttribute("download", "");
});

// Paper is white, so the dark theme's pale text would hardly show.
addEventListener("beforeprint", () => {
  const { dataset } = document.documentElement;
  const onScreen = dataset.theme;
  dataset.theme = "light";
  addEventListener("afterprint", () => (dataset.theme = onScreen), { once: true });
});
