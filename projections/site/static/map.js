// The map: it zooms, and says what a tap lands on. Panning is the browser's own scrolling.
"use strict";

customElements.get("game-map") || customElements.define("game-map", class extends HTMLElement {
  static REACH = 22; // a tap this many pixels from a spot that is offered still picks it
  static AT_EASE = 32; // pixels, from a cell's middle to its edge
  static READABLE = 20; // the same, below which it zooms in to show something
  static FAR_LETTERS = 520; // pixels: on a larger map, the names that are seen from afar stop growing

  spots = new Map(); // by name. Later ones lie over earlier ones
  offered = null; // the only names that a tap may pick, if there are such
  scale = 0;
  #loaded = { address: undefined, spots: [] };
  #tapped = null;
  #ringed = [];

  connectedCallback() {
    if (this.ready) return;
    this.sheet = this.querySelector(".sheet");
    this.svg = this.sheet.firstElementChild;
    this.classList.add("zooms");
    for (const part of this.querySelectorAll(".zoom, .hint")) part.hidden = false;
    this.#listen();
    this.ready = this.#read().then(() => this.#open());
    new MutationObserver((changes) => {
      if (changes.some(({ target }) => !target.closest(".marked"))) this.#read().then(() => this.#refresh());
    }).observe(this.svg, { childList: true, subtree: true });
    let width = this.sheet.clientWidth;
    new ResizeObserver(() => {
      if (width === this.sheet.clientWidth) return;
      const wasHidden = !width;
      width = this.sheet.clientWidth;
      if (wasHidden) this.#open();
      else this.zoomTo(this.classList.contains("whole") ? 0 : this.scale);
    }).observe(this.sheet);
  }

  async #read() {
    const { size, spots: address, more } = this.querySelector("[data-size]").dataset;
    if (size !== this.size) {
      [this.width, this.height, this.room] = (this.size = size).split(" ").map(Number);
      this.svg.setAttribute("viewBox", `0 0 ${this.width} ${this.height}`);
      this.zoomTo(this.scale);
    }
    if (address !== this.#loaded.address) {
      const script = Object.assign(document.createElement("script"), { src: address });
      const spots = new Promise((resolve) => { script.onload = script.onerror = () => resolve(script.spots ?? []); });
      this.#loaded = { address, spots };
      document.head.append(script);
    }
    const listed = [...await this.#loaded.spots, ...JSON.parse(more)];
    this.spots = new Map(listed.map(([name, title, x, y, path], number) => [name, { name, title, x, y, path, number }]));
  }

  #open() {
    this.zoomTo(0);
    this.lookAt([this.dataset.home]);
    this.#ringed = [];
    this.#refresh();
  }

  // The view stays where it is, unless something new is asked of the player.
  #refresh() {
    const before = this.#ringed;
    this.#ringed = [...this.querySelectorAll(".ringed")].map((ring) => ring.dataset.spot);
    this.lookAt(this.#ringed.filter((name) => !before.includes(name)));
    this.#tell();
  }

  // The point of the map that is under a point of the screen stays there.
  zoomTo(wanted, clientX, clientY) {
    const view = this.sheet.getBoundingClientRect(), before = this.svg.getBoundingClientRect();
    if (!view.width) return;
    [clientX, clientY] = [clientX ?? view.x + view.width / 2, clientY ?? view.y + view.height / 2];
    const tallest = parseFloat(getComputedStyle(this.sheet).maxHeight) || innerHeight;
    const whole = Math.min(view.width / this.width, tallest / this.height, 2), most = Math.max(whole, 150 / this.room);
    this.scale = Math.min(Math.max(wanted, whole), most);
    this.svg.style.width = `${Math.floor(this.scale * this.width)}px`;
    this.sheet.style.height = `${Math.ceil(Math.min(this.scale * this.height, Math.max(whole * this.height, 1.1 * view.width)))}px`;
    const after = this.svg.getBoundingClientRect(), growth = after.width / before.width;
    this.sheet.scrollBy(after.x + (clientX - before.x) * growth - clientX, after.y + (clientY - before.y) * growth - clientY);
    const isNear = this.scale * this.room >= this.dataset.near;
    for (const [name, holds] of Object.entries({ near: isNear, far: !isNear, whole: this.scale === whole })) this.classList.toggle(name, holds);
    if (!isNear) this.style.setProperty("--shrink", Math.min(1, this.constructor.FAR_LETTERS / (this.scale * Math.max(this.width, this.height))));
    for (const button of this.querySelectorAll("[data-zoom]")) button.disabled = this.scale === (button.dataset.zoom > 1 ? most : whole);
  }

  // Brings some spots into view, large enough to read. If they don't all fit, it is one in their midst.
  lookAt(names) {
    const spots = names.map((name) => this.spots.get(name)).filter(Boolean);
    if (!spots.length) return;
    if (this.scale * this.room < this.constructor.READABLE) this.zoomTo(this.constructor.AT_EASE / this.room);
    const middle = (axis, length) => {
      const [first, last] = [Math.min, Math.max].map((pick) => spots.reduce((edge, spot) => pick(edge, spot[axis]), spots[0][axis]));
      return this.scale * ((last - first) * this.scale < length ? (first + last) / 2 : spots[spots.length >> 1][axis]) - length / 2;
    };
    this.sheet.scrollTo(middle("x", this.sheet.clientWidth), middle("y", this.sheet.clientHeight));
  }

  // Outlines some spots, in place of those that had this class.
  mark(kind, names) {
    const holder = this.querySelector(".marked");
    for (const old of holder.querySelectorAll(`.${kind}`)) old.remove();
    for (const spot of names.map((name) => this.spots.get(name)).filter(Boolean)) {
      const outline = holder.appendChild(document.createElementNS(this.svg.namespaceURI, "path"));
      for (const [key, value] of Object.entries({ class: kind, d: spot.path, "data-spot": spot.name })) outline.setAttribute(key, value);
    }
  }

  // Where a spot's middle is on the screen.
  pointOf(name) {
    const { x, y } = this.spots.get(name);
    return new DOMPoint(x, y).matrixTransform(this.svg.getScreenCTM());
  }

  #spotsAt(clientX, clientY) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const canvas = document.createElement("canvas").getContext("2d");
    const spots = [...this.spots.values()].filter(({ name }) => this.offered?.has(name) ?? true).reverse();
    const under = spots.filter((spot) => canvas.isPointInPath(spot.shape ??= new Path2D(spot.path), x, y, "evenodd"));
    if (under.length || !this.offered) return under;
    const away = (spot) => Math.hypot(spot.x - x, spot.y - y);
    return spots.filter((spot) => away(spot) < this.room + this.constructor.REACH / this.scale).sort((a, b) => away(a) - away(b)).slice(0, 1);
  }

  #tap({ clientX, clientY }) {
    const names = this.#spotsAt(clientX, clientY).map(({ name }) => name);
    const pieces = document.elementsFromPoint(clientX, clientY).map((shape) => shape.closest(".sheet g:has(> title):not([data-on])"));
    this.#tapped = { names, pieces };
    this.#tell();
    if (names.length) this.dispatchEvent(new CustomEvent("spot", { bubbles: true, detail: { name: names[0], names } }));
  }

  #tell() {
    const about = this.querySelector(".about");
    if (!about || !this.#tapped) return;
    const spots = this.#tapped.names.map((name) => this.spots.get(name)).filter(Boolean);
    const isOn = (run) => spots.some(({ number }) => Number(run.split("-")[0]) <= number && number <= Number(run.split("-").at(-1)));
    const groups = [...this.querySelectorAll("[data-on]")].filter((group) => group.dataset.on.split(" ").some(isOn));
    const line = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more);
    about.replaceChildren(
      ...spots.filter(({ title }) => title).map(({ title }) => line("strong", title)),
      ...[...new Set([...groups, ...this.#tapped.pieces.filter((piece) => piece?.isConnected)])].map(({ firstChild, dataset }) => (
        dataset.link ? line("a", firstChild.textContent, { href: this.dataset.root + dataset.link }) : line("span", firstChild.textContent)
      )),
    );
    this.mark("chosen", this.#tapped.names.slice(0, 1));
  }

  #listen() {
    const { sheet } = this;
    const on = (type, listener, options) => sheet.addEventListener(type, listener, options);
    this.querySelector(".zoom").addEventListener("click", ({ target }) => target.dataset.zoom && this.zoomTo(this.scale * target.dataset.zoom));
    on("keydown", ({ key, ctrlKey, metaKey }) => ctrlKey || metaKey || this.querySelector(`[data-zoom]:nth-child(${"+-0".indexOf(key) + 1})`)?.click());
    on("wheel", (event) => { // a touchpad's pinch comes as the wheel with Ctrl
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomTo(this.scale * 1.01 ** -Math.max(-25, Math.min(event.deltaY, 25)), event.clientX, event.clientY);
    }, { passive: false });

    let pinch = null;
    const follow = (event) => {
      const [one, other] = event.touches, last = pinch;
      const [x, y] = other ? [(one.clientX + other.clientX) / 2, (one.clientY + other.clientY) / 2] : [];
      pinch = other && { x, y, apart: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1 };
      if (pinch && event.cancelable) event.preventDefault();
      if (!pinch || !last) return;
      this.zoomTo(this.scale * pinch.apart / last.apart, x, y);
      sheet.scrollBy(last.x - x, last.y - y);
    };
    for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) on(type, follow, { passive: false });

    let dragged = 0;
    on("pointerdown", () => { dragged = 0; });
    on("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
      if (pointerType !== "mouse" || buttons !== 1) return;
      dragged += Math.hypot(movementX, movementY);
      sheet.scrollBy(-movementX, -movementY);
    });
    on("click", (event) => (dragged > 6 ? event.stopPropagation() : this.#tap(event)), { capture: true });
  }
});
