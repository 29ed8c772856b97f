/** The reader's answer to a brief, as a few lines to copy or to mail. Nothing is sent from here. */

/** @import { Mount } from "./types.js" */

import { make, stopAt } from "./dom.js";

/** @type {Mount<"reply">} */
export function mount({ brief, options, opening, query }, board) {
  const node = make("details", "cl-more cl-reply");
  const [body, choices, asked] = [make("div"), make("fieldset"), make("label", "", "Comment")];
  const [comment, text] = [asked.appendChild(make("textarea")), make("pre")];
  const [copy, mail] = [
    make("button", "cl-button", "Copy"),
    make("a", "cl-button", "Send by mail"),
  ];
  const [print, buttons] = [
    make("button", "cl-button", "Print my version"),
    make("div", "cl-buttons"),
  ];
  comment.maxLength = 1000;
  text.tabIndex = 0;
  choices.append(make("legend", "", "Your answer"));
  buttons.append(copy, mail, print);
  body.append(choices, asked, text, buttons);
  node.append(make("summary", "", "Reply"), body);

  let assumed = { settings: {}, words: "" };
  const handles = options[0][1].map((_, control) => board.follow({ control }, () => write()));
  const stops = options.map(([, values]) =>
    values.map((each) => stopAt(board.control.values, each)),
  );
  const answers = [...options.map(([words]) => words), "suggest the threshold on the slider"];
  const radios = answers.map((words, at) => {
    const radio = Object.assign(make("input"), { type: "radio", name: "answer" });
    choices.appendChild(make("label")).append(radio, ` I ${words}`);
    radio.addEventListener("change", () => {
      // Twice, since neither handle of a band may pass the other.
      for (const [place, each] of [...handles.entries(), ...handles.entries()]) {
        if (stops[at]) each.move(stops[at][place]);
      }
      radio.checked = true;
      write();
    });
    return radio;
  });

  /** @param {string} typed It stays text: it cannot pass for the line that Cutline reads. */
  const plain = (typed) => typed.trim().replaceAll("[", "(").replaceAll("]", ")");

  function write() {
    if (!node.open) return;
    const fits = [
      ...stops.map((own) => handles.every((each, at) => each.stop() === own[at])),
      true,
    ];
    const picked = radios.findIndex((each) => each.checked);
    const chosen = picked < options.length && fits[picked] ? picked : fits.indexOf(true);
    radios[chosen].checked = true;
    const [flag, review] = handles.map((each) => each.control.spoken[each.stop()]);
    const rule = `flag when ${flag}${review ? `, and otherwise review when ${review}` : ""}`;
    const settings = new URLSearchParams(query);
    for (const [name, value] of Object.entries(assumed.settings)) settings.set(name, value);
    for (const { control, stop } of handles) {
      settings.set(String(control.sends), String(control.values[stop()]));
    }
    const subject = `Reply to the brief ${brief}`;
    const lines = [
      `${subject}.`,
      `I ${options[chosen]?.[0] ?? "suggest another threshold"}: ${rule}.`,
      assumed.words && `My own figures: ${assumed.words}.`,
      comment.value.trim() && `Comment: ${comment.value}`,
      "This is a message, not a signature. Paste it into Cutline to open it.",
    ];
    const message = [...lines.filter(Boolean).map(plain), `${opening} ${settings}]`].join("\n");
    text.textContent = message;
    copy.textContent = "Copy";
    const fields = new URLSearchParams({ subject, body: message.replaceAll("\n", "\r\n") });
    mail.href = `mailto:?${String(fields).replaceAll("+", "%20")}`;
    print.hidden = !assumed.words && !chosen;
  }

  node.addEventListener("toggle", write);
  comment.addEventListener("input", write);
  board.root.addEventListener("assumed", (event) => {
    assumed = /** @type {CustomEvent} */ (event).detail;
    write();
  });
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent ?? "");
      copy.textContent = "Copied";
    } catch {
      // A mail program's preview may have no clipboard.
      getSelection()?.selectAllChildren(text);
      copy.textContent = "Selected: copy it now";
    }
  });
  print.addEventListener("click", () => {
    const { classList } = document.body;
    classList.add("prints-own");
    addEventListener("afterprint", () => classList.remove("prints-own"), { once: true });
    window.print();
  });
  return { node };
}
