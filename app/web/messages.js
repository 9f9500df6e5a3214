// What the page tells the user: an error or a notice, each perhaps with an offer, and a warning that saving has failed.

import { byId, element } from "./dom.js";
import { events, hasFailed } from "./storage.js";

/** `offer` is [label, action]. A null `text` takes the message away. */
function show(id, text, offer) {
  const box = byId(id);
  const hadFocus = box.contains(document.activeElement);
  const button = (properties, label, action) => {
    const made = element("button", { type: "button", ...properties }, label);
    made.addEventListener("click", () => {
      show(id, null);
      action?.();
    });
    return made;
  };
  const close = button({ className: "quiet dismiss", ariaLabel: "Dismiss" }, "×");
  box.replaceChildren(...(text ? [element("p", {}, text), ...(offer ? [button({}, ...offer)] : []), close] : []));
  if (hadFocus) document.querySelector('.views [aria-pressed="true"]').focus({ preventScroll: true });
}

export const showError = (text, offer) => show("error", text, offer);
export const showNotice = (text, offer) => show("notice", text, offer);

/** Take a notice away, unless another has replaced it. */
export function withdrawNotice(text) {
  if (byId("notice").firstChild?.textContent === text) showNotice(null);
}

let failing = false;
events.addEventListener("trouble", () => {
  if (failing === (failing = hasFailed())) return;
  const warning =
    "This browser's storage is full or blocked, so your work will not all survive a reload. Download it before you " +
    "leave, or make room under Recent.";
  show("unsaved", failing ? warning : null);
});
