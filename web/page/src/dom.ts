// All text goes into the page through `textContent` and `append`, so that a name from a file is never read as markup.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...content: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.append(...content);
  return element;
}

export function button(act: () => void, ...content: (Node | string)[]): HTMLButtonElement {
  const element = make("button", ...content);
  element.addEventListener("click", act);
  return element;
}

/** A key cap. It is no part of a button's name. */
export function keyCap(text: string): HTMLElement {
  const cap = make("kbd", text);
  cap.ariaHidden = "true";
  return cap;
}

export function icon(path: string, viewBox = "0 0 24 24"): SVGElement {
  const [svg, shape] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag)) as [
    SVGElement,
    SVGElement,
  ];
  svg.setAttribute("viewBox", viewBox);
  svg.ariaHidden = "true";
  shape.setAttribute("d", path);
  svg.append(shape);
  return svg;
}

/** Marks one of a group's buttons as chosen. */
export function press(group: Element, chosen: number): void {
  Array.from(group.children).forEach((child, index) => child.setAttribute("aria-pressed", String(index === chosen)));
}

export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

const contents = new WeakMap<Element, string>();

/** Replaces an element's children, unless `key` says that they would be the same. The keyboard's focus keeps its place. */
export function refill(element: Element, key: string, children: () => Node[]): void {
  if (contents.get(element) === key) return;
  contents.set(element, key);
  const focused = Array.from(element.children).findIndex((child) => child === document.activeElement);
  element.replaceChildren(...children());
  (element.children[focused] as HTMLElement | undefined)?.focus();
}

let noticeTimer: number | undefined;

/** Says something, for about as long as it takes to read. */
export function notify(text: string): void {
  const notice = byId("notice");
  notice.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.textContent = ""), 4000 + 70 * text.length);
}

/** A refusal's words, without the numbers of pieces, which mean nothing to a player. */
export const inPlainWords = (message: string): string => message.replace(/\b(piece|opening) \d+/g, "another $1");

export function causeOf(error: unknown): string {
  return (error instanceof Error && (error.message || error.name)) || String(error);
}

export function download(bytes: Uint8Array<ArrayBuffer>, name: string): void {
  const link = make("a");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
