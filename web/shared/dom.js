// Describing elements as data, and bringing the document into line with such a description.
//
// Strings only ever become text nodes, so a name or a comment cannot turn into markup.

/** @typedef {{ tag: string, props: Record<string, unknown>, children: Child[] }} Tag */
/** @typedef {Tag | string | number | false | null | undefined} Child */

/**
 * An element. A prop is an attribute, a handler such as `onclick`, or `value`.
 * @param {string} tag
 * @param {Record<string, unknown>} [props]
 * @param {(Child | Child[])[]} children
 * @returns {Tag}
 */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: children.flat() };
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * The names that are not empty or false, as the value of `class`.
 * @param {(string | false | null | undefined)[]} names
 */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/** @type {WeakMap<Element, Tag["props"]>} */
const drawnProps = new WeakMap();

/**
 * @param {Element} element
 * @param {Tag["props"]} props
 */
function setProps(element, props) {
  const before = drawnProps.get(element) ?? {};
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (name === "value") {
      // Setting the same text again would move the caret.
      const text = String(value ?? "");
      if (Reflect.get(element, name) !== text) Reflect.set(element, name, text);
    } else if (value === before[name]) {
      // Unchanged.
    } else if (name.startsWith("on")) {
      Reflect.set(element, name, value ?? null);
    } else if (value === false || value === undefined) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  drawnProps.set(element, props);
}

/**
 * The node for `child`, which is `old` if that is of the right kind.
 * @param {Element} parent
 * @param {ChildNode | undefined} old
 * @param {Child} child
 * @returns {ChildNode}
 */
function updatedNode(parent, old, child) {
  if (typeof child !== "object" || child === null) {
    const text = child === false ? "" : String(child ?? "");
    if (!(old instanceof Text)) return new Text(text);
    if (old.data !== text) old.data = text;
    return old;
  }
  const isReusable =
    old instanceof Element && old.localName === child.tag && old.id === (child.props.id ?? "");
  const element = isReusable ? old : document.createElementNS(parent.namespaceURI, child.tag);
  render(element, child.children);
  setProps(element, child.props);
  return element;
}

/**
 * Gives `parent` these children. Elements are kept where they can be, so that drawing again during a search
 * loses no focus, no scroll position and no click that has begun.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, children) {
  const oldNodes = [...parent.childNodes];
  children.forEach((child, index) => {
    const old = oldNodes[index];
    const node = updatedNode(parent, old, child);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  for (const old of oldNodes.slice(children.length)) old.remove();
}

/**
 * Scrolls a list, and never the page, until its current row can be seen.
 * @param {Element} list
 */
export function revealCurrentRow(list) {
  const row = list.querySelector(".current")?.getBoundingClientRect();
  if (!row) return;
  const box = list.getBoundingClientRect();
  const isWellInside = row.top >= box.top + row.height && row.bottom <= box.bottom;
  if (!isWellInside) list.scrollTop += row.top - box.top - box.height / 2;
}
