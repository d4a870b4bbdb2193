// Show a drawing that Python made: zoom, pan, export, and light each word with its nodes.
// An element with the class "w3" belongs to word 3.

const LARGEST_FIT = 1.5; // A small graph is not blown up past this, unless the screen is full.
const LARGEST_PNG = 8000; // pixels a side
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

function save(name, blob) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function wordOf(target) {
  return [...(target.closest(".node, #words button")?.classList ?? [])].find((name) => /^w\d+$/.test(name));
}

class Viewer {
  constructor(root) {
    this.root = root;
    this.part = (id) => root.querySelector(`#${id}`);
    this.canvas = this.part("canvas");
    const actions = {
      in: () => this.zoom(1.3),
      out: () => this.zoom(1 / 1.3),
      fit: () => this.fit(),
      full: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
      svg: () => save("graph.svg", this.file()),
      png: () => this.savePng(),
      penman: () => save("graph.amr", new Blob([`${this.data.penman}\n`])),
    };
    for (const [id, act] of Object.entries(actions)) this.part(id).onclick = act;
    this.listen();
    new ResizeObserver(() => this.fit()).observe(this.canvas);
  }

  listen() {
    const { canvas, root } = this;
    root.onpointerover = ({ target }) => this.light(wordOf(target) ?? this.chosen);
    root.onpointerleave = () => this.light(this.chosen);
    root.onclick = ({ target }) => {
      if (this.dragged > 4 || !wordOf(target)) return;
      this.chosen = wordOf(target) === this.chosen ? undefined : wordOf(target);
      this.light(this.chosen);
    };
    root.onpointerdown = (event) => {
      this.dragged = 0;
      this.held = canvas.contains(event.target) ? event : null;
    };
    canvas.onpointermove = (event) => {
      if (!event.buttons || !this.held) return;
      const [x, y] = [event.clientX - this.held.clientX, event.clientY - this.held.clientY];
      this.held = event;
      this.dragged += Math.hypot(x, y);
      this.pan(x, y);
    };
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !document.fullscreenElement) return; // Otherwise it scrolls the page.
      event.preventDefault();
      const box = canvas.getBoundingClientRect();
      this.zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1, event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2);
    };
    canvas.onkeydown = (event) => {
      if (event.key in ARROWS) this.pan(...ARROWS[event.key]);
      else if ("+=-".includes(event.key)) this.zoom(event.key === "-" ? 1 / 1.3 : 1.3);
      else return;
      event.preventDefault();
    };
  }

  show(data) {
    if (data.svg === this.data?.svg && data.penman === this.data.penman) return;
    if (String(data.words) !== String(this.data?.words)) this.chosen = undefined;
    this.data = data;
    this.root.style.setProperty("--height", `${data.height}px`);
    this.svg = new DOMParser().parseFromString(data.svg, "image/svg+xml").documentElement;
    [, , this.width, this.height] = this.svg.getAttribute("viewBox").split(" ").map(Number);
    this.canvas.replaceChildren(this.svg);
    this.part("words").replaceChildren(
      ...data.words.map((word, index) => {
        const className = `w${index}${this.svg.querySelector(`.w${index}`) ? "" : " nodeless"}`;
        return Object.assign(document.createElement("button"), { type: "button", className, textContent: word });
      }),
    );
    this.light(this.chosen);
    this.fit();
  }

  light(word) {
    for (const part of this.root.querySelectorAll(".node, #words button")) {
      part.classList.toggle("lit", part.classList.contains(word));
    }
  }

  fit() {
    const whole = Math.min(this.canvas.clientWidth / this.width, this.canvas.clientHeight / this.height);
    this.view = { x: this.width / 2, y: this.height / 2, scale: document.fullscreenElement ? whole : Math.min(whole, LARGEST_FIT) };
    this.pan(0, 0);
  }

  /** Zoom about a point, given in pixels from the middle. */
  zoom(factor, x = 0, y = 0) {
    this.pan(-x, -y);
    this.view.scale = Math.min(Math.max(this.view.scale * factor, 0.02), 20);
    this.pan(x, y);
  }

  pan(x, y) {
    const { view, canvas } = this;
    if (!view.scale) return; // Its tab is hidden.
    view.x -= x / view.scale;
    view.y -= y / view.scale;
    const [width, height] = [canvas.clientWidth / view.scale, canvas.clientHeight / view.scale];
    this.svg.setAttribute("viewBox", `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`);
  }

  file() {
    return new Blob([this.data.svg], { type: "image/svg+xml" });
  }

  async savePng() {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(this.file()) });
    await image.decode();
    const scale = Math.min(3, LARGEST_PNG / Math.max(this.width, this.height));
    const sheet = new OffscreenCanvas(Math.round(this.width * scale), Math.round(this.height * scale));
    sheet.getContext("2d").drawImage(image, 0, 0, sheet.width, sheet.height);
    URL.revokeObjectURL(image.src);
    save("graph.png", await sheet.convertToBlob());
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".viewer");
  (root.viewer ??= new Viewer(root)).show(data);
}
