// A list of languages that can be searched: an ARIA combobox.

import { byId, element, isComposing } from "./dom.js";

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

export class Picker {
  #input;
  #list;
  #owner;
  #name = "";
  #query = "";
  #options = []; // the elements that can be chosen
  #active = -1;

  /**
   * `owner.groups()` gives [title, languages] lists, each language as {code, name, own}, where `own` is its name for
   * itself. `owner.missing(query)` says that none matches, and `owner.choose(code)` takes the choice.
   */
  constructor(id, owner) {
    [this.#input, this.#list, this.#owner] = [byId(id), byId(`${id}-list`), owner];
    this.#input.addEventListener("focus", () => this.#input.select());
    this.#input.addEventListener("click", () => this.#list.hidden && this.#open(""));
    this.#input.addEventListener("input", () => this.#open(this.#input.value));
    this.#input.addEventListener("keydown", (event) => isComposing(event) || this.#press(event));
    this.#input.addEventListener("blur", () => this.#close());
    this.#list.addEventListener("mousedown", (event) => event.preventDefault()); // the focus stays in the field
    this.#list.addEventListener("click", ({ target }) => {
      if (this.#choose(target.closest("[data-code]"))) this.#input.blur(); // which puts a phone's keyboard away
    });
  }

  show(name) {
    this.#name = name;
    this.#input.disabled = false;
    this.#close();
  }

  #open(typed) {
    if (!typed && this.#input.value) this.#input.select();
    this.#query = folded(typed);
    const groups = this.#query ? [["Matches", this.#matches()]] : this.#owner.groups();
    this.#list.replaceChildren(...groups.filter(([, languages]) => languages.length).map((own) => this.#group(...own)));
    this.#options = [...this.#list.querySelectorAll("[data-code]")];
    this.#options.forEach((option, number) => (option.id = `${this.#list.id}-${number}`));
    if (!this.#options.length) {
      const properties = { role: "option", ariaDisabled: "true", className: "hint" };
      this.#list.append(element("div", properties, this.#owner.missing(typed.trim())));
    }
    [this.#list.hidden, this.#input.ariaExpanded] = [false, "true"];
    this.#activate(this.#query ? 0 : this.#options.findIndex((option) => option.firstChild.data === this.#name));
  }

  /** Its code comes first, then a name that begins with the query, and then one that has it anywhere. */
  #matches() {
    const all = new Map(this.#owner.groups().flatMap(([, languages]) => languages.map((own) => [own.code, own])));
    const tests = [
      ({ code }) => folded(code) === this.#query,
      ({ name, own }) => [name, own].some((text) => folded(text).startsWith(this.#query)),
      ({ name, own }) => [name, own].some((text) => folded(text).includes(this.#query)),
    ];
    return [...new Set(tests.flatMap((test) => [...all.values()].filter(test)))];
  }

  #group(title, languages) {
    const options = languages.map(({ code, name, own }) => {
      const option = element("div", { role: "option", ariaSelected: "false" }, name);
      if (own && own !== name) option.append(" ", element("bdi", { lang: code, className: "hint" }, own));
      option.dataset.code = code;
      return option;
    });
    const heading = this.#query ? [] : [element("div", { className: "heading", ariaHidden: "true" }, title)];
    return element("div", { role: "group", ariaLabel: title }, ...heading, ...options);
  }

  #activate(number) {
    this.#active = Math.max(0, Math.min(number, this.#options.length - 1));
    this.#options.forEach((option, own) => (option.ariaSelected = String(own === this.#active)));
    const option = this.#options[this.#active];
    if (option) this.#input.setAttribute("aria-activedescendant", option.id);
    else this.#input.removeAttribute("aria-activedescendant");
    option?.scrollIntoView({ block: "nearest" });
  }

  #press(event) {
    const isOpen = !this.#list.hidden;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Tab" && isOpen && this.#query) return this.#choose(this.#options[this.#active]);
    if (event.ctrlKey || event.metaKey) return;
    if (!isOpen && (step || event.key === "Enter")) this.#open("");
    else if (step) this.#activate(this.#active + step);
    else if (event.key === "Enter") this.#choose(this.#options[this.#active]);
    else if (event.key === "Escape" && isOpen) this.#close();
    else return;
    event.preventDefault();
  }

  #choose(option) {
    if (option) this.#owner.choose(option.dataset.code);
    return Boolean(option);
  }

  #close() {
    [this.#list.hidden, this.#input.ariaExpanded, this.#input.value] = [true, "false", this.#name];
    this.#input.removeAttribute("aria-activedescendant");
    if (document.activeElement === this.#input) this.#input.select(); // so that typing begins a new search
  }
}
