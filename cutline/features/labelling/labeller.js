/** One case at a time. A key shows the next case at once, and Python hears of it afterwards. */

/**
 * @typedef {object} Data
 * @property {string} id Changes when Python's answers are to replace those given here.
 * @property {string} digest The same for the same cases, even after the server has restarted.
 * @property {string} answers A letter for each case so far: y, n, or s for skipped.
 * @property {number} size
 * @property {Record<number, [string, string][]>} near The cells of the cases around the present one.
 * @property {string} question
 * @property {number} revision
 */

const KEYS = { y: "Yes", n: "No", s: "Skip", u: "Undo" };
const [LONG, MOST_UNSENT, PAUSE] = [30, 20, 1200];
const STORE = "cutline answers";

/** @type {Data} */
let held = { id: "", digest: "", answers: "", size: 0, near: {}, question: "", revision: 0 };
let [sent, timer, lastKey] = ["", 0, -PAUSE];
/** The answers that Python has, and the most that there have been in this tab. */
let [heard, most] = ["", 0];
/** @type {string | undefined} The download that waits for Python to have every answer. */
let waiting;

/** @type {(tag: string, className?: string, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, className = "", ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

const [question, count, cells] = [make("h2"), make("p"), make("dl")];
const progress = document.createElement("progress");
const card = make("div", "cutline-case", cells);
const buttons = Object.entries(KEYS).map(([key, label]) => {
  const hint = make("kbd", "", key.toUpperCase());
  hint.ariaHidden = "true";
  const button = make("button", "cutline-button", label, hint);
  button.ariaKeyShortcuts = key;
  button.addEventListener("click", () => answer(key));
  return button;
});
const root = make("section", "cutline-labeller", make("header", "", question, count), progress);
root.append(card, make("div", "cutline-answers", ...buttons));
Object.assign(card, { tabIndex: 0, role: "group", ariaLabel: "The case", ariaLive: "polite" });
progress.ariaLabel = "Cases done";

function showMore() {
  card.classList.toggle("cutline-more", card.scrollHeight - card.scrollTop > card.clientHeight + 20);
}
card.addEventListener("scroll", showMore);
const sizes = new ResizeObserver(showMore);
for (const each of [card, cells]) sizes.observe(each);

/** A reload or a restart would lose the answers that Python has not had. */
function store() {
  most = Math.max(most, held.answers.length);
  try {
    sessionStorage.setItem(STORE, JSON.stringify([held.digest, held.answers, most]));
  } catch {
    // Without storage, the answers still go to Python.
  }
}

/** @param {Data} data */
function storedAnswers({ digest, answers, size }) {
  try {
    const [own, given, reached] = JSON.parse(sessionStorage.getItem(STORE) ?? "[]");
    // More answers than this tab has seen come from saved work, and are the later ones.
    return own === digest && answers.length <= reached ? given.slice(0, size) : answers;
  } catch {
    return answers;
  }
}

function draw() {
  const at = held.answers.length;
  const isDone = at >= held.size;
  question.textContent = held.question;
  count.textContent = isDone ? `All ${held.size} are done` : `Case ${at + 1} of ${held.size}`;
  Object.assign(progress, { max: held.size || 1, value: at });
  const shown = held.near[at]?.map(([name, text]) =>
    make(
      "div",
      text.length > LONG ? "cutline-long" : "",
      make("dt", "", name),
      make("dd", "", text),
    ),
  );
  cells.replaceChildren(...(shown ?? []));
  card.dataset.empty = isDone
    ? "That was the last case."
    : shown
      ? "This case has nothing to show but its score. Add a column to judge it by."
      : "Fetching the case…";
  card.scrollTop = 0;
  buttons.forEach((each, place) => {
    each.ariaDisabled = String(place < 3 ? !shown : !at);
  });
}

function send() {
  if (sent === held.answers) return;
  sent = held.answers;
  const detail = {
    key: "labeller",
    name: held.id,
    value: sent,
    revision: held.revision,
    shows: null,
  };
  // `ui/connection.js` takes it to Python.
  dispatchEvent(new CustomEvent("cutline-message", { detail }));
}

/**
 * @param {string} key
 * @param {boolean} [isQuick] Whether the next key may come before Python has answered.
 */
function answer(key, isQuick = false) {
  if (key === "u") held.answers = held.answers.slice(0, -1);
  else if (held.near[held.answers.length]) held.answers += key;
  store();
  draw();
  // A message makes Streamlit draw its whole page, so it waits for the paint, or for a pause.
  const isDue = held.answers.length >= Math.min(sent.length + MOST_UNSENT, held.size);
  clearTimeout(timer);
  if (isQuick && !isDue) timer = setTimeout(send, PAUSE);
  else requestAnimationFrame(() => setTimeout(send));
}

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea");
  if (!(root.isConnected && isPlain && !isTyping && Object.hasOwn(KEYS, key))) return send();
  answer(key, event.timeStamp - lastKey < PAUSE);
  lastKey = event.timeStamp;
});
// Whatever the viewer reaches for next must have every answer.
for (const kind of ["pointermove", "pointerdown"]) document.addEventListener(kind, send, true);

/** @param {MouseEvent} event Before `ui/transfers.js` fetches the file. */
function holdDownload(event) {
  const { target } = event;
  if (!(target instanceof HTMLElement && target.dataset.download && root.isConnected)) return;
  if (heard === held.answers) return;
  event.stopPropagation();
  downloadButton()?.removeAttribute("aria-busy");
  [waiting, target.ariaBusy] = [target.dataset.download, "true"];
  send();
}
document.addEventListener("click", holdDownload, true);

/** @type {() => HTMLElement | null} */
const downloadButton = () =>
  waiting ? document.querySelector(`[data-download="${CSS.escape(waiting)}"]`) : null;

function releaseDownload() {
  const button = downloadButton();
  waiting = undefined;
  button?.removeAttribute("aria-busy");
  button?.click();
}

/** @param {{data: Data, parentElement: HTMLElement}} component */
export default function render({ data, parentElement }) {
  if (data.id === held.id) {
    held = { ...data, answers: held.answers, near: { ...held.near, ...data.near } };
  } else {
    const answers = held.id ? data.answers : storedAnswers(data);
    [held, sent, most] = [{ ...data, answers }, data.answers, 0];
    store();
    setTimeout(send);
  }
  const isNew = !parentElement.contains(root);
  heard = data.answers;
  if (isNew) waiting = undefined;
  if (heard === held.answers) releaseDownload();
  if (isNew) parentElement.append(root);
  const shown = `${held.id} ${held.size} ${held.question} ${held.answers.length in held.near}`;
  // Drawing the same case again would lose the reader's place in it.
  if (shown !== root.dataset.shown || !cells.hasChildNodes()) draw();
  root.dataset.shown = shown;
  if (isNew) card.focus();
}
