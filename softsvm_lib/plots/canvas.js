// What every figure draws: markers, a plane with a band, and a key. Text goes in only as textContent.
function make(parent, tag, attributes = {}, text = "") {
  const inSvg = tag === "svg" || parent instanceof SVGElement;
  const node = inSvg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  node.textContent = text;
  return parent.appendChild(set(node, attributes));
}

function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

const signed = (value) => String(value).replace("-", "−");
const short = (value) => signed(+value.toPrecision(4));
const indexOfLeast = (values) => values.indexOf(Math.min(...values));

// One for each case: none thrice, then a dot, a bar and a cross.
const GLYPHS = ["", "", "", "M-.8 0a.8.8 0 0 0 1.6 0a.8.8 0 0 0-1.6 0", "M-3 0h6", "M-2.3-2.3l4.6 4.6m0-4.6l-4.6 4.6"];
const usualShare = (kind) => Math.min(kind / 2, 1);
const markerSize = (count) => Math.min(1.15, Math.max(0.45, 7 / Math.sqrt(count)));

// A circle or a square, filled to the height λ/C. As an <svg> it can be placed by percentages.
function marker(parent, sign, size = 1) {
  const anchor = make(parent, "svg", { class: `marker ${["minus", "neutral", "plus"][sign + 1]}` });
  const group = make(anchor, "g", { transform: `scale(${size})` });
  const [fill, shape, glyph] = ["fill", "shape", "glyph"].map((c) => make(group, "path", { class: c }));
  const upTo = (share) => {
    const top = 6 - 12 * share;
    if (sign < 0) return `M-5.4 5.4H5.4V${0.9 * top}H-5.4z`;
    if (share === 1) return "M-6 0a6 6 0 0 0 12 0a6 6 0 0 0-12 0z";
    const half = Math.sqrt(36 - top * top);
    return `M${-half} ${top}A6 6 0 ${+(share > 0.5)} 0 ${half} ${top}z`;
  };
  set(shape, { d: upTo(1) });
  return ([x, y], share, kind) => {
    set(anchor, { x, y });
    set(fill, { d: share ? upTo(share) : "" });
    set(glyph, { d: GLYPHS[kind] });
  };
}

const VIEW = [440, 340]; // the most that a plane takes, in the units of its markers
const SLIVER = 3; // data longer than this many times their breadth are stretched to fill the view
const FAR = 999; // well outside the view

// A framed plane with a band on it. `snug` trims the frame to the data.
function plane(parent, { size, axes }, label, snug = false) {
  // One scale for both axes keeps right angles right.
  const even = Math.min(VIEW[0] / size[0], VIEW[1] / size[1]);
  const shape = size[0] / size[1];
  const [sx, sy] = shape > 1 / SLIVER && shape < SLIVER ? size.map((s) => s * even) : VIEW;
  const [W, H] = snug ? [sx, sy] : VIEW;
  const box = make(parent, "div", { class: "plane", style: `--shape:${W / H}` });
  const svg = make(box, "svg", { class: "picture", viewBox: `0 0 ${W} ${H}`, role: "img", "aria-label": label });
  spread(box, [`↑ ${axes[1]}`, `${axes[0]} →`]);
  const band = make(svg, "path", { class: "band" });
  const lines = ["margin", "boundary", "margin"].map((c) => make(svg, "path", { class: c }));
  make(svg, "rect", { class: "frame", x: 0.5, y: 0.5, width: W - 1, height: H - 1, rx: 6 });

  // Draws the band of a linear score f, or none.
  const showBand = (f) => {
    if (!f) return [band, ...lines].forEach((path) => set(path, { d: "" }));
    const [a, b] = [f[0] / sx, -f[1] / sy];
    const length = Math.hypot(a, b) || Number.MIN_VALUE;
    const [u, v] = a || b ? [a / length, b / length] : [1, 0];
    const ends = [-1, 0, 1].map((level) => {
      const t = Math.max(-FAR, Math.min(FAR, (level - f[2]) / length));
      return [-FAR, FAR].map((s) => [W / 2 + t * u - s * v, H / 2 + t * v + s * u]);
    });
    lines.forEach((line, k) => set(line, { d: a || b ? `M${ends[k].join("L")}` : "" }));
    set(band, { d: `M${[...ends[0], ...ends[2].reverse()].join("L")}z` });
  };
  return { svg, sx, sy, showBand, pixel: (u, v) => [W / 2 + u * sx, H / 2 - v * sy] };
}

// A row of small labels, from one edge to the other.
function spread(parent, texts) {
  const row = make(parent, "div", { class: "ends" });
  for (const text of texts) make(row, "span", {}, text);
}

// The key to the classes and the cases. It returns the cases' labels.
function legend(parent, { classes, cases = [] }) {
  const key = make(parent, "div", { class: "key" });
  const entry = (sign, share, kind, text) => {
    const item = make(key, "span");
    marker(make(item, "svg", { viewBox: "-8 -8 16 16", "aria-hidden": true }), sign)([0, 0], share, kind);
    return make(item, "span", {}, text);
  };
  classes.forEach((name, k) => entry(1 - 2 * k, 1, 0, name));
  return cases.map(([name], kind) => entry(0, usualShare(kind), kind, name));
}
