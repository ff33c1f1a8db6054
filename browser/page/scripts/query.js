// Elements that the caller names by their text or by a selector, whether or not the table has them.

const MOST_MATCHES = 20;

const comparable = text => text.replace(/\s+/g, ' ').trim().toLowerCase();

function boxesBelow(box, found = []) {
  found.push(box);
  for (const child of box.children) boxesBelow(child, found);
  return found;
}

// Of `boxes`, those that read `text`; failing that, those that hold it. The pointer goes to the text
// itself where there is some, and the keyboard to the control that it labels. Without a selector to
// say which is meant, only the innermost count.
function boxesWithText(boxes, {text, selector, forPointer}) {
  const wanted = comparable(text);
  const mayHold = ({element, shown}) =>
      shown && element.textContent.replace(/\s/g, '').toLowerCase().includes(wanted.replaceAll(' ', ''));
  const texts = boxes.filter(mayHold).map(box => [box, comparable(textOf(box.element))]);
  const among = new Set(boxes);
  const labels = table.entries.filter(({box}) => among.has(box))
      .map(({box, label}) => [box, comparable(label)]);
  const sources = forPointer ? [texts, labels] : [labels, texts];
  const found = [own => own === wanted, own => own.includes(wanted)]
      .flatMap(fits => sources.map(source => source.filter(([, own]) => fits(own)).map(([box]) => box)))
      .find(some => some.length) ?? [];
  const outer = new Set();
  for (let box of selector ? [] : found) {
    while ((box = box.parent) && !outer.has(box)) outer.add(box);
  }
  return found.filter(box => !outer.has(box));
}

// Null for a selector that cannot be parsed.
function matchingBoxes(query) {
  const {text, selector} = query;
  try {
    document.createDocumentFragment().querySelector(selector || '*');
  } catch {
    return null;
  }
  const boxes = (table.walk.root ? boxesBelow(table.walk.root) : [])
      .filter(box => !selector || box.element.matches(selector));
  return text ? boxesWithText(boxes, query) : boxes;
}

// A part of a control stands for that control, so the guard judges what a click would really press.
// The label of a checkbox stands for it only when the match is not for the pointer.
function entryOfBox(box, byElement, forPointer) {
  const {element} = box;
  const owner = byElement.get(box.owner);
  const isApart = owner && forPointer && TOGGLES.has(owner.role) && !isWithin(element, owner.element);
  const known = byElement.get(element) ?? (isApart ? null : owner);
  if (known) return known;
  const inner = table.entries.filter(one => isWithin(one.element, element)).map(one => one.element);
  const entry = entryFor(box, element, box.role || 'text', inner);
  Object.assign(entry, {label: labelOf(entry), state: stateOfEntry(entry), value: valueOf(element)});
  entry.appearance = appearanceOf(entry);
  return entry;
}

// Adds the matches to the table, after its own rows, and gives their rows with their places.
function pick(id, text, selector, forPointer) {
  if (table.id !== id) return {stale: true};
  const {entries, walk} = table;
  const boxes = matchingBoxes({text, selector, forPointer})?.filter(box => isReachable(box, walk.view));
  if (!boxes) return {invalid: true};
  const byElement = new Map(entries.map(entry => [entry.element, entry]));
  const found = new Set(boxes.slice(0, MOST_MATCHES).map(box => entryOfBox(box, byElement, forPointer)));
  return {matches: [...found].map(entry => {
    const row = rowOf(entry, null, null, new Map(), walk);
    // A click on it also reaches whatever listens round it.
    row.face = entries.findLast(({element, role}) =>
        role !== 'pane' && element !== entry.element && isWithin(entry.element, element))?.label;
    if (!entries.includes(entry)) entries.push(entry);
    return {slot: entries.indexOf(entry), row};
  })};
}

function measure(element, properties) {
  const {x, y, width, height} = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const round = number => Math.round(number * 100) / 100;
  return {
    tag: element.localName + (element.id ? `#${element.id}` : '') +
        [...element.classList].slice(0, 3).map(name => `.${name}`).join(''),
    text: squeeze(textOf(element)),
    box: {x: round(x), y: round(y), width: round(width), height: round(height)},
    visible: element.checkVisibility({visibilityProperty: true, opacityProperty: true}) && width * height > 0,
    styles: Object.fromEntries(properties.map(name => [name, style.getPropertyValue(name)])),
  };
}

// The entry at `index`, or with one below 0, the matches. A selector also finds what is not drawn.
function inspect(id, index, text, selector, properties) {
  if (table.id !== id) return {stale: true};
  const boxes = index < 0 ? matchingBoxes({text, selector, forPointer: true}) : [table.entries[index].box];
  if (!boxes) return {invalid: true};
  const unknown = properties.find(name => !CSS.supports(name, 'inherit'));
  if (unknown !== undefined) return {unknown};
  const all = selector && !text ? document.querySelectorAll(selector) : [];
  const elements = [...new Set([...all, ...boxes.map(box => box.element)])];
  return {count: elements.length,
          matches: elements.slice(0, MOST_MATCHES).map(element => measure(element, properties))};
}

function windowSize() {
  const {scrollWidth, scrollHeight} = document.scrollingElement ?? document.documentElement;
  return {width: innerWidth, height: innerHeight, page_width: scrollWidth, page_height: scrollHeight};
}
