/** A string is always a text node, so nothing that a user wrote can become markup. */
export type Child = Node | string | false | null | undefined | Child[];

export interface Traits {
  class?: string;
  attributes?: Record<string, string>;
  style?: Record<string, string>;
  on?: { [Name in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Name]) => void };
}

function flatten(child: Child): (Node | string)[] {
  return Array.isArray(child) ? child.flatMap(flatten) : child ? [child] : [];
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...flatten(children));
}

/** An element, with its traits or only its class. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  traits: Traits | string = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const own = typeof traits === "string" ? { class: traits } : traits;
  const element = document.createElement(tag);
  if (own.class) element.className = own.class;
  for (const [name, value] of Object.entries(own.attributes ?? {})) element.setAttribute(name, value);
  for (const [name, value] of Object.entries(own.style ?? {})) element.style.setProperty(name, value);
  for (const [name, listener] of Object.entries(own.on ?? {})) element.addEventListener(name, listener as () => void);
  fill(element, children);
  return element;
}

function mend(parent: Node, fresh: Node[]): void {
  while (parent.childNodes.length > fresh.length) parent.lastChild?.remove();
  fresh.forEach((node, at) => {
    const old = parent.childNodes.item(at) as ChildNode | null;
    if (!old) parent.appendChild(node);
    else if (old.cloneNode().isEqualNode(node.cloneNode())) mend(old, [...node.childNodes]);
    else old.replaceWith(node);
  });
}

/**
 * Like `fill`, but it keeps each node that would only be replaced by its like, with its listeners. So the reader's
 * selection, focus and scrolling stay.
 */
export function refill(parent: Element, ...children: Child[]): void {
  mend(parent, [...h("div", "", children).childNodes]);
}

/** Calls `draw` once the element has a width, and again when that or the theme changes. */
export function onLayout(element: HTMLElement, draw: (width: number) => void): void {
  let drawn = 0;
  element.classList.add("themed");
  element.addEventListener("theme", () => {
    if (drawn > 0) draw(drawn);
  });
  new ResizeObserver(() => {
    const width = element.clientWidth;
    if (width === drawn || width === 0) return;
    drawn = width;
    // Drawing may change the element's height, which an observer must not do to what it observes.
    setTimeout(() => draw(drawn));
  }).observe(element);
}
