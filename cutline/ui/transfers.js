/** What the upload and download buttons do. Streamlit inlines this module. */

// Streamlit closes the connection when a page's widgets hold too much text.
const MOST_TYPED = 500_000;
const PASTE_BOX = ".st-key-pasted textarea";
// A browser may ask where to save a file before it reads it.
const KEEP_FILE_MS = 60_000;

/** @type {{key: string, path: string, mostBytes: number, mayBeFramed: boolean} | undefined} */
let server;
let sayArrived = () => {};
/** @type {Map<string, AbortController>} */
const sending = new Map();

/**
 * @param {string} [text] Without one, the last is dismissed.
 * @param {string} [link] The words of a link that opens this page in a tab of its own.
 */
function complain(text, link) {
  document.querySelector(".cutline-failed")?.remove();
  if (!text) return;
  /** @type {(tag: string, className: string, rest?: object) => HTMLElement} */
  const make = (tag, className, rest) =>
    Object.assign(document.createElement(tag), { className }, rest);
  const note = make("div", "cutline-failed");
  note.append(
    make("p", "cutline-say cutline-error", { role: "alert", textContent: text }),
    link ? make("a", "cutline-button", { textContent: link, href: "", target: "_blank" }) : "",
    make("button", "cutline-button", { textContent: "Dismiss", onclick: () => complain() }),
  );
  document.querySelector(".stApp")?.append(note);
}

/**
 * Ask the server, and pass a good answer to `use`. The button shows as busy meanwhile.
 * @param {string} name
 * @param {Element | null} button
 * @param {RequestInit} options
 * @param {(answer: Response) => unknown} use
 */
async function transfer(name, button, options, use) {
  complain();
  button?.setAttribute("aria-busy", "true");
  const failed = `The ${options.method ? "upload" : "download"} failed`;
  try {
    // Every page is one step below the app's own address.
    const address = `${server?.path}/${encodeURIComponent(name)}`;
    const headers = { ...options.headers, "Cutline-Key": server?.key ?? "" };
    const answer = await fetch(address, { ...options, headers });
    const isOurs = answer.status < 500 && answer.headers.get("Content-Type")?.includes("plain");
    if (answer.ok) await use(answer);
    else if (isOurs) complain(`${failed}. ${await answer.text()}`);
    else complain(`${failed} with status ${answer.status}. Tell whoever runs this server.`);
  } catch {
    if (options.signal?.aborted) return;
    complain(`${failed}. Check your connection, and try again.`);
  }
  button?.removeAttribute("aria-busy");
}

function isInAnotherSite() {
  try {
    return top?.location.origin !== location.origin;
  } catch {
    return true;
  }
}

/** @type {(name: string, file: File, button: Element | null) => void} */
function upload(name, file, button) {
  // The viewer cannot see whose server would get the file. Where the owner has named sites, the
  // browser lets no other site show the app at all.
  if (!server?.mayBeFramed && isInAnotherSite()) {
    const why = "Uploads are off while Cutline is inside another site's page.";
    return complain(`${why} Open the app in its own tab, and upload there.`, "Open in a new tab");
  }
  // A slow earlier file must not arrive last and win.
  sending.get(name)?.abort();
  const { signal } = /** @type {AbortController} */ (
    sending.set(name, new AbortController()).get(name)
  );
  const fits = file.size <= (server?.mostBytes ?? 0);
  const headers = {
    "Cutline-File": encodeURIComponent(file.name),
    ...(fits ? {} : { "Cutline-Too-Large": "true" }),
  };
  const options = { method: "PUT", body: fits ? file : null, headers, signal };
  transfer(name, button, options, () => sayArrived());
}

/** @param {EventTarget | null} input */
function uploadChosen(input) {
  if (!(input instanceof HTMLInputElement) || !input.dataset.upload || !input.files?.length) return;
  upload(input.dataset.upload, input.files[0], input.parentElement);
  // So that the same file can be chosen again.
  input.value = "";
}

/**
 * A file that is dropped anywhere but on a button goes to the main one.
 * @param {DragEvent} event
 */
function takeDrop(event) {
  const input = document.querySelector('[data-upload="predictions"]');
  const isOnButton = event.target instanceof Element && event.target.matches("[data-upload]");
  if (!(input instanceof HTMLInputElement) || isOnButton) return;
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  if (event.type !== "drop") return;
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {MouseEvent} event */
function download({ target }) {
  if (!(target instanceof HTMLElement) || !target.dataset.download || target.ariaBusy) return;
  transfer(target.dataset.download, target, {}, async (answer) => {
    const name = decodeURIComponent(
      answer.headers.get("Content-Disposition")?.split("''")[1] ?? "",
    );
    const href = URL.createObjectURL(await answer.blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
  });
}

/**
 * A vast paste never enters its box. Cells go as a file, and any other text is refused.
 * @param {InputEvent} event
 */
function divertLongText(event) {
  const box = event.target;
  if (!(box instanceof HTMLTextAreaElement || box instanceof HTMLInputElement)) return;
  const { value, selectionStart: start, selectionEnd: end } = box;
  const parts = [value.slice(0, start ?? 0), event.data ?? "", value.slice(end ?? 0)];
  if (!event.data || parts.reduce((sum, each) => sum + each.length, 0) <= MOST_TYPED) return;
  event.preventDefault();
  if (box.matches(PASTE_BOX)) upload("pasted", new File(parts, "pasted cells"), null);
  else complain("That text is too long for this box. To read cells, paste them under Upload.");
}

/**
 * @param {object} component
 * @param {NonNullable<typeof server>} component.data
 * @param {(name: string, value: unknown) => void} component.setTriggerValue
 */
export default function render({ data, setTriggerValue }) {
  const isFirst = !server;
  server = data;
  sayArrived = () => setTriggerValue("arrived", true);
  if (!isFirst) return;
  document.addEventListener("change", ({ target }) => uploadChosen(target));
  document.addEventListener("click", download);
  document.addEventListener("dragover", takeDrop);
  document.addEventListener("drop", takeDrop);
  document.addEventListener("beforeinput", divertLongText, true);
  document.documentElement.classList.add("cutline-ready");
  for (const each of document.querySelectorAll("[data-upload]")) uploadChosen(each);
}
