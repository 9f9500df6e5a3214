export const byId = (id) => document.getElementById(id);

/** Strings among the children become text nodes, so nothing that a user wrote is ever read as markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Setting the same text again would make a screen reader repeat it. */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** While an input method composes a word, Enter, Escape and the arrows belong to it. Safari gives only the code. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function size(bytes) {
  const [unit, scale] = bytes >= 1e6 ? ["MB", 1e6] : bytes >= 1e3 ? ["kB", 1e3] : ["B", 1];
  return `${(bytes / scale).toLocaleString("en", { maximumFractionDigits: 1 })} ${unit}`;
}

/** Call `open` with the file that the user picks after pressing a button. */
export function onPick(buttonId, inputId, open) {
  const input = byId(inputId);
  byId(buttonId).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    if (input.files.length) open(input.files[0]);
    input.value = ""; // so that picking the same file again fires an event
  });
}
