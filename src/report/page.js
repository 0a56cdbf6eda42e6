// The wipe and the pixel zoom. Everything else on the page works without a script.

/** @typedef {[x: number, y: number]} Pixel */

/** How many pixels a lens shows across. It is odd, so that one is in the middle. */
const SPAN = 13;

/** @type {Record<string, Pixel | undefined>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The elements of one type that match a selector.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(parent, selector, type) {
  return [...parent.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []));
}

/**
 * Draws the neighbourhood of a pixel, and returns its red, green and blue: none, if it is outside the image.
 * @param {HTMLImageElement | undefined} image
 * @param {Pixel} pixel
 * @param {HTMLCanvasElement} canvas
 * @returns {number[]}
 */
function magnify(image, [x, y], canvas = document.createElement("canvas")) {
  canvas.width = canvas.height = SPAN;
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!image || !context) return [];
  const middle = (SPAN - 1) / 2;
  context.drawImage(image, middle - x, middle - y);
  const [red, green, blue, alpha] = context.getImageData(middle, middle, 1, 1).data;
  return alpha ? [red, green, blue] : [];
}

/**
 * Shows one pixel in the lenses and the table, and marks it on each picture.
 * @param {HTMLElement} viewer
 * @param {Pixel} pixel
 */
function show(viewer, pixel) {
  const [x, y] = pixel;
  const [reference, capture] = ["reference", "capture", "heat"].map((kind) => {
    const [canvas] = all(viewer, `[data-of="${kind}"] canvas`, HTMLCanvasElement);
    return magnify(all(viewer, `img.${kind}`, HTMLImageElement)[0], pixel, canvas);
  });
  const difference = reference.length ? capture.map((code, i) => code - reference[i]) : [];
  const rows = {
    Reference: reference,
    Capture: capture,
    Difference: difference.map((codes) => (codes > 0 ? `+${codes}` : codes)),
    "Beyond tolerance": magnify(all(viewer, ".excess", HTMLImageElement)[0], pixel).slice(0, 1),
  };
  const [table] = all(viewer, "tbody", HTMLTableSectionElement);
  table.replaceChildren();
  for (const [title, values] of Object.entries(rows).filter(([, values]) => values.length)) {
    const row = table.insertRow();
    row.append(Object.assign(document.createElement("th"), { textContent: title }));
    for (const value of values) {
      Object.assign(row.insertCell(), { textContent: value, colSpan: 3 / values.length });
    }
  }
  all(viewer, ".place", HTMLOutputElement)[0].value = `(${x}, ${y})`;
  for (const frame of all(viewer, ".frame", HTMLElement)) {
    const [image] = all(frame, "img", HTMLImageElement);
    frame.style.setProperty("--x", `${(100 * (x + 0.5)) / image.naturalWidth}%`);
    frame.style.setProperty("--y", `${(100 * (y + 0.5)) / image.naturalHeight}%`);
  }
}

/**
 * Makes the zoom follow the pointer and the arrow keys, starting from the worst pixel.
 * @param {HTMLElement} viewer
 */
function startZoom(viewer) {
  /** @type {Pixel} */
  let pixel = [Number(viewer.dataset.x ?? 0), Number(viewer.dataset.y ?? 0)];
  let held = false;
  for (const frame of all(viewer, ".frame", HTMLElement)) {
    const [{ naturalWidth: width, naturalHeight: height }] = all(frame, "img", HTMLImageElement);
    /** @type {(x: number, y: number) => void} */
    const move = (x, y) => {
      pixel = [Math.max(0, Math.min(Math.floor(x), width - 1)), Math.max(0, Math.min(Math.floor(y), height - 1))];
      show(viewer, pixel);
    };
    /** @param {MouseEvent} event */
    const point = (event) => {
      const box = frame.getBoundingClientRect();
      move(((event.clientX - box.left) / box.width) * width, ((event.clientY - box.top) / box.height) * height);
    };
    frame.addEventListener("pointermove", (event) => held || point(event));
    frame.addEventListener("click", (event) => {
      held = !held;
      point(event);
    });
    frame.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      move(pixel[0] + step[0], pixel[1] + step[1]);
    });
    // Shrinking without smoothing would drop thin errors, and enlarging with it would blur them.
    new ResizeObserver(() => frame.classList.toggle("enlarged", frame.clientWidth > width)).observe(frame);
  }
  viewer.style.setProperty("--span", String(SPAN));
  show(viewer, pixel);
}

/**
 * Lends the two pictures to the wipe, so that the file holds each only once.
 * @param {HTMLElement} viewer
 */
function startWipe(viewer) {
  const [wipe] = all(viewer, ".wipe", HTMLElement);
  if (!wipe) return;
  const sources = all(viewer, "img.reference, img.capture", HTMLImageElement);
  all(wipe, "img", HTMLImageElement).forEach((image, i) => (image.src = sources[i].src));
  const [slider] = all(wipe, "input", HTMLInputElement);
  slider.addEventListener("input", () => wipe.style.setProperty("--wipe", `${slider.value}%`));
}

for (const viewer of all(document, ".viewer", HTMLElement)) {
  startWipe(viewer);
  addEventListener("load", () => startZoom(viewer));
}
