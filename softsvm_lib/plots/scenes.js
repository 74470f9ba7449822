// Draws the frames of scenes.py: one slider for each dial, and a scene in each panel for each setting.
function showScenes(card, data) {
  const { x, y, dials, titles, layers, units, handle } = data;
  const alone = titles.length === 1;
  card.classList.add(alone ? "single" : "pair");
  const scenes = make(card, "div", { class: "scenes" });
  const controls = make(card, "div", { class: "controls" });
  const panels = titles.map(panel);
  const rows = dials.map(() => make(controls, "div", { class: "dial" }));
  const outputs = rows.map((row) => make(row, "output"));
  const inputs = dials.map(([name, stops, start], k) => slider(rows[k], name, stops.length, start, draw));
  legend(controls, data);
  draw();

  function panel(title) {
    const box = make(scenes, "div");
    make(box, "div", { class: "title" }, title);
    const { svg, sx, sy, showBand, pixel } = plane(box, data, title, true);
    const transform = `translate(${pixel(0, 0)}) scale(${sx / units} ${-sy / units})`;
    const paths = layers.map((name) => make(svg, "path", { class: `layer ${name}`, transform }));
    const markers = y.map((sign) => marker(svg, sign, markerSize(y.length)));
    const grip = handle && ring(svg, pixel);
    const note = make(alone ? controls : box, "div", { class: "note", "aria-live": "polite" });
    return ([text, f, outlines, kinds]) => {
      note.textContent = text;
      showBand(f);
      paths.forEach((path, k) => set(path, { d: outlines[k] ?? "" }));
      const spots = y.map((_, i) => pixel(x[0][i], x[1][i]));
      if (grip) {
        const [cx, cy] = pixel(...inputs.map((input, k) => handle.places[k][input.value]));
        spots[handle.row] = [cx, cy];
        set(grip, { cx, cy });
      }
      markers.forEach((show, i) => show(spots[i], kinds ? usualShare(kinds[i]) : 1, kinds?.[i] ?? 0));
    };
  }

  // Dragging the ring sets both dials to their nearest stops.
  function ring(svg, pixel) {
    const grip = make(svg, "circle", { class: "grip", r: 26 });
    // Or the page would scroll under the finger.
    grip.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    onDrag(grip, svg, (at) => {
      inputs.forEach((input, k) => {
        input.value = indexOfLeast(handle.places[k].map((t) => Math.abs(pixel(t, t)[k] - [at.x, at.y][k])));
      });
      draw();
    });
    return grip;
  }

  function draw() {
    let frame = 0;
    dials.forEach(([name, stops], k) => {
      const stop = +inputs[k].value;
      frame = frame * stops.length + stop;
      outputs[k].textContent = `${name} = ${signed(stops[stop])}`;
      set(inputs[k], { "aria-valuetext": outputs[k].textContent });
    });
    panels.forEach((show, k) => show(data.frames[frame][k]));
  }
}
