// The element that holds a figure. Its layout is all in the style sheet, so it follows any resizing.
class Explorer extends HTMLElement {
  connectedCallback() {
    if (this.shadowRoot) return;
    const data = JSON.parse(this.dataset.path);
    const root = this.attachShadow({ mode: "open" });
    make(root, "style", {}, STYLE);
    const [plus, minus] = data.colours;
    // With a tabindex, a click anywhere on the card keeps the focus inside, where Escape is heard.
    const card = make(root, "div", { class: "card", tabindex: -1, style: `--plus:${plus};--minus:${minus}` });
    if (data.dials) showScenes(card, data);
    else new PathFigure(card, data);
  }
}
if (!customElements.get("softsvm-explorer")) customElements.define("softsvm-explorer", Explorer);
