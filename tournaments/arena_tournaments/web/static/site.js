
// What the site adds to the player: its theme, its countdown, its updates and its forms.

const REST_MILLISECONDS = 4000;
const RETRY_MILLISECONDS = 3000;

function startTheme() {
  const root = document.documentElement;
  const button = document.querySelector("button.theme");
  const kept = localStorage.getItem("arena-theme");
  if (kept) root.dataset.theme = kept;
  button.hidden = false;
  button.onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    localStorage.setItem("arena-theme", root.dataset.theme);
  };
}

function showCountdowns() {
  for (const element of document.querySelectorAll(".countdown")) {
    const closes = new Date(element.dateTime);
    const left = Math.ceil((closes - Date.now()) / 1000);
    const days = Math.floor(left / 86400);
    const clock = new Date(1000 * (left % 86400)).toISOString().slice(11, 19);
    element.title = closes.toLocaleString();
    element.textContent = left > 0 ? `Closes in ${days ? `${days} d ` : ""}${clock}` : "Closed";
  }
}

/** Replaces a part of the page, and keeps the keyboard's place and the scrolling in it. */
function showRegion(name, markup) {
  const region = document.querySelector(`[data-region="${name}"]`);
  if (!region) return;
  const focus = region.contains(document.activeElement) && document.activeElement.href;
  const scrolled = region.querySelector(".scroll")?.scrollLeft;
  region.innerHTML = markup;
  if (scrolled) region.querySelector(".scroll")?.scrollTo(scrolled, 0);
  [...region.querySelectorAll("a")].find((a) => a.href === focus)?.focus({ preventScroll: true });
  showCountdowns();
}

/** The live match. While there is none, it replays the match that the server offers. */
class Stage {
  constructor(element) {
    this.element = element;
    this.screen = element.querySelector(".replay");
    this.pieces = [];
    this.offered = null;
    this.player = null;
    this.loading = false;
    this.screen.addEventListener("keydown", (event) => this.player?.press(event));
    this.screen.addEventListener("ended", () => {
      const ended = this.player;
      setTimeout(() => this.player === ended && this.isResting() && this.replay(), REST_MILLISECONDS);
    });
  }

  isResting() {
    return !this.player.timer && this.player.frame === this.player.last;
  }

  show({ mode, match, step, pieces }) {
    this.offered = mode === "replay" ? match : null;
    if (mode === "replay") {
      if (!this.player) this.replay();
      return;
    }
    this.player?.remove();
    this.player = null;
    const waiting = ['<p class="faint">Waiting for a match.</p>'];
    showPieces(this.screen.querySelector(".moment"), pieces ? this.pieces.slice(0, pieces) : waiting);
    const words = { live: `Live · step ${step?.toLocaleString("en")}`, result: "Result" }[mode];
    this.name(mode, words, match);
  }

  async replay() {
    const match = this.offered;
    if (this.loading || !match) return;
    this.loading = true;
    const frames = await loadFrames({ source: `match-${match}.frames` }).catch(() => null);
    this.loading = false;
    if (!this.offered) return;
    if (!frames) return void setTimeout(() => this.replay(), 10 * RETRY_MILLISECONDS);
    this.player?.remove();
    this.player = new Player(this.screen, frames);
    this.name("replay", "Replay", match);
    if (prefersStill) this.player.show(this.player.last);
    else this.player.play();
  }

  name(mode, words, match) {
    const [pill, link] = [".pill", ".more"].map((part) => this.element.querySelector(part));
    this.element.dataset.stage = mode;
    this.element.querySelector("h2").textContent = match ? `Match ${match}` : "Live match";
    Object.assign(pill, { hidden: !words, className: `pill ${mode}`, textContent: words });
    Object.assign(link, { hidden: !match, href: `match-${match}.html`, textContent: "Open" });
  }
}

/** Listens while the page is in view. A browser allows only a few connections to one server. */
function startUpdates() {
  const element = document.querySelector("[data-stage]");
  const stage = element && new Stage(element);
  const lost = document.querySelector(".lost");
  let source = null;

  function connect() {
    source?.close();
    if (document.hidden) return;
    const own = (source = new EventSource(stage ? "events?stage" : "events"));
    const on = (name, use) => own.addEventListener(name, (event) => use(JSON.parse(event.data)));
    on("region", ([name, markup]) => showRegion(name, markup));
    on("piece", ([place, markup]) => (stage.pieces[place] = markup));
    on("stage", (shown) => stage.show(shown));
    own.onopen = () => (lost.hidden = true);
    own.onerror = () => {
      lost.hidden = false;
      own.close();
      setTimeout(() => source === own && connect(), RETRY_MILLISECONDS);
    };
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}

/** A proxy without TLS can look local to the server, so the browser has the last word. */
function guardSignIn(form) {
  if (isSecureContext) return;
  form.remove();
  document.querySelector(".read-only").hidden = false;
}

/** Files may be dropped anywhere on the page. A drop is sent at once. */
function startUpload(form) {
  const [input, zone, button, status] = ["[type=file]", ".drop", "button", "[role=status]"].map(
    (part) => form.querySelector(part),
  );
  const onDrag = (name, over) =>
    document.addEventListener(name, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", over);
    });
  onDrag("dragover", true);
  onDrag("dragleave", false);
  onDrag("drop", false);
  document.addEventListener("drop", ({ dataTransfer }) => {
    if ([...dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      status.textContent = "That is a folder. Make a zip of it first.";
    } else if (dataTransfer.files.length && !button.disabled) {
      input.files = dataTransfer.files;
      form.requestSubmit();
    }
  });
  form.onsubmit = (event) => {
    const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
    const fits = size <= Number(form.dataset.largest);
    if (!fits) event.preventDefault();
    button.disabled = fits;
    status.textContent = fits ? "Checking your agent…" : form.dataset.tooLarge;
  };
  addEventListener("pageshow", () => {
    button.disabled = false;
    status.textContent = "";
  });
}

for (const time of document.querySelectorAll(".uploads time")) {
  time.textContent = new Date(time.dateTime).toLocaleString();
}
document.querySelectorAll("form.sign-in").forEach(guardSignIn);
document.querySelectorAll("form.upload").forEach(startUpload);
showCountdowns();
setInterval(showCountdowns, 1000);
if ("updates" in document.body.dataset) startUpdates();
startTheme();
