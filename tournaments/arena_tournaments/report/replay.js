// Plays the frames that replays.py has drawn. It only swaps markup, and draws nothing itself.
"use strict";

const REPLAY_SECONDS = 40;
const SLOWEST_RATE = 1.5;
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const CONTROLS = `
  <button type="button" class="play">Play</button>
  <button type="button" class="back" aria-label="One frame back">‹</button>
  <button type="button" class="on" aria-label="One frame on">›</button>
  <input type="range" min="0" value="0" aria-label="Position in the match">
  <span class="clock"></span>
  <select aria-label="Speed">${SPEEDS.map((speed) => `<option value="${speed}">${speed}×`).join("")}
  </select>`;

const prefersStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
const shownPieces = new WeakMap();

/** Shows pieces of markup in an element. Those that have not changed keep their scrolling. */
function showPieces(element, pieces) {
  const before = shownPieces.get(element) ?? [];
  pieces.forEach((piece, place) => {
    const old = element.children[place];
    if (!old) {
      element.insertAdjacentHTML("beforeend", piece);
    } else if (piece !== before[place]) {
      const scrolled = old.querySelector(".scroll")?.scrollLeft;
      old.outerHTML = piece;
      if (scrolled) element.children[place].querySelector(".scroll")?.scrollTo(scrolled, 0);
    }
  });
  while (element.children.length > pieces.length) element.lastElementChild.remove();
  shownPieces.set(element, pieces);
}

/** The frames that an element carries in `data-frames`, or names in `data-source`. */
async function loadFrames({ frames, source }) {
  const packed = source
    ? await fetch(source)
    : new Response(Uint8Array.from(atob(frames), (character) => character.charCodeAt(0)));
  if (!packed.ok) throw new Error(`The replay is not to be had (${packed.status}).`);
  return new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).json();
}

/** One replay with its controls. Its element hears "ended" when it has played to the end. */
class Player {
  constructor(element, replay, linked = false) {
    Object.assign(this, { element, replay, linked, frame: 0, timer: null });
    this.last = replay.frames.length - 1;
    this.controls = Object.assign(document.createElement("div"), { className: "controls" });
    this.controls.innerHTML = CONTROLS;
    element.prepend(this.controls);
    const part = (selector) => this.controls.querySelector(selector);
    [this.button, this.slider, this.clock, this.speed] =
      [".play", "input", ".clock", "select"].map(part);
    this.slider.max = this.last;
    this.speed.value = 1;
    this.button.onclick = () => this.toggle();
    part(".back").onclick = () => this.seek(this.frame - 1);
    part(".on").onclick = () => this.seek(this.frame + 1);
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
  }

  /** Shows a frame and pauses there. The page's address then leads to that moment. */
  seek(frame) {
    this.show(frame);
    this.pause();
    if (this.linked) history.replaceState(null, "", `#step=${this.replay.times[this.frame]}`);
  }

  show(frame) {
    const { pieces, frames, times } = this.replay;
    this.frame = Math.max(0, Math.min(frame, this.last));
    showPieces(this.element.querySelector(".moment"), frames[this.frame].map((n) => pieces[n]));
    this.slider.value = this.frame;
    const [now, end] = [times[this.frame], times[this.last]].map((n) => n.toLocaleString("en"));
    this.clock.textContent = this.slider.ariaValueText = `step ${now} of ${end}`;
  }

  toggle() {
    if (this.timer) this.seek(this.frame);
    else this.play();
  }

  play() {
    this.pause();
    this.show(this.frame === this.last ? 0 : this.frame);
    this.button.textContent = "Pause";
    const advance = () => {
      const rate = this.speed.value * Math.max(SLOWEST_RATE, this.last / REPLAY_SECONDS);
      this.timer = setTimeout(() => {
        this.show(this.frame + 1);
        if (this.frame < this.last) return advance();
        this.pause();
        this.element.dispatchEvent(new Event("ended"));
      }, 1000 / rate);
    };
    advance();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.button.textContent = "Play";
  }

  remove() {
    this.pause();
    this.controls.remove();
  }

  /** Goes to the moment that the page's address names. Says whether it names one. */
  followLink() {
    const step = /^#step=(\d+)$/.exec(location.hash)?.[1];
    if (step) this.seek(this.replay.times.findLastIndex((time) => time <= Number(step)));
    return Boolean(step);
  }

  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target.matches("input, select, textarea, .scroll")) return;
    if (event.key === " " && event.target.matches("button, a, summary")) return;
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(this.frame - 1),
      ArrowRight: () => this.seek(this.frame + 1),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/** A page that is about one match plays it at once, and takes the keys wherever the focus is. */
async function startReplay(element) {
  const main = Boolean(element.closest("[data-main-replay]"));
  try {
    const player = new Player(element, await loadFrames(element.dataset), main);
    (main ? document : element).addEventListener("keydown", (event) => player.press(event));
    if (main) addEventListener("hashchange", () => player.followLink());
    if (main && player.followLink()) return;
    if (element.closest("[data-main-replay], [data-autoplay]") && !prefersStill) player.play();
    else player.show(player.last);
  } catch (error) {
    const message = Object.assign(document.createElement("p"), { className: "alert" });
    message.textContent = `Only the last frame can be shown. ${error.message}`;
    element.prepend(message);
  } finally {
    element.classList.add("started");
  }
}

document.querySelectorAll(".replay[data-frames], .replay[data-source]").forEach(startReplay);
