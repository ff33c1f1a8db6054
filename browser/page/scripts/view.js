// What part of the page is in view: scrolling, and what a screenshot must not show.

function roomIn(element, across, down) {
  const [place, shown, whole] = across ?
      [Math.abs(element.scrollLeft), element.clientWidth, element.scrollWidth] :
      [element.scrollTop, element.clientHeight, element.scrollHeight];
  return across + down > 0 ? place + shown < whole - 1 : place !== 0;
}

const scrollStateOf = element =>
    [['above', 0, -1], ['below', 0, 1], ['to the left', -1, 0], ['to the right', 1, 0]]
        .filter(([, across, down]) => roomIn(element, across, down)).map(([side]) => `more ${side}`);

// Changes when the page scrolls, or the focus, the caret or the selection moves.
function positionOf(panes) {
  const focus = focusedElement();
  const {anchorOffset, focusOffset} = getSelection();
  const area = focus?.getBoundingClientRect();
  return [scrollX, scrollY, panes.map(pane => [pane.scrollLeft, pane.scrollTop]), area?.x, area?.y,
          focus?.selectionStart, focus?.selectionEnd, anchorOffset, focusOffset,
          focus?.getAttribute('aria-activedescendant')].join();
}

// The pane that an entry is or lies in. With no entry it is the page, or else its largest pane.
function paneFor(entry, across, down) {
  const extent = across ? ['overflowX', 'scrollWidth', 'clientWidth'] :
                          ['overflowY', 'scrollHeight', 'clientHeight'];
  const isPane = element => element[extent[1]] > element[extent[2]] + 1 &&
      /auto|scroll/.test(getComputedStyle(element)[extent[0]]);
  for (let node = entry?.box.element; node && node !== document.body; node = parentOf(node)) {
    if (isPane(node)) return node;
  }
  if (roomIn(document.scrollingElement, across, down)) return document.scrollingElement;
  const size = element => element.clientWidth * element.clientHeight;
  return [...document.querySelectorAll('*')]
      .filter(element => isPane(element) && roomIn(element, across, down))
      .sort((one, other) => size(other) - size(one))[0];
}

// To the end of what is loaded, which is what makes a page load more: the table already holds the
// rest. Lists that draw only their visible rows move a screen at a time.
function scrollOn(id, index, across, down) {
  const entry = index < 0 ? null : entryAt(id, index);
  if (index >= 0 && !entry) return {stale: true};
  const pane = paneFor(entry, across, down);
  if (!pane || !roomIn(pane, across, down)) return {refused: 'it is already at that end'};
  const inside = table.entries.filter(({element}) => element !== pane && isWithin(element, pane));
  const edge = inside.at(down > 0 ? -1 : 0)?.element.getBoundingClientRect();
  const top = pane === document.scrollingElement ? 0 : pane.getBoundingClientRect().top;
  const loaded = !edge ? 0 : down > 0 ? edge.bottom - top : top + pane.clientHeight - edge.top;
  pane.scrollBy({left: across * pane.clientWidth * 0.9, behavior: 'instant',
                 top: down * Math.max(pane.clientHeight * 0.9, loaded - 60)});
  return {};
}

let veils = [];
const readFrames = new Set();

function spareFrame(owner) {
  readFrames.add(owner);
  return {};
}

// Blanks these entries and lines of the table, and each frame that was not spared. An animation
// does that without a change to the document.
async function veil(id, entryIndices, lineIndices) {
  if (table.id !== id) return {stale: true};
  const frames = [];
  const findFrames = root => {
    for (const element of root.querySelectorAll('*')) {
      if (/^(i?frame|embed|object)$/.test(element.localName)) frames.push(element);
      if (rootOf(element)) findFrames(rootOf(element));
    }
  };
  findFrames(document);
  const drawnBox = box => getComputedStyle(box.element).display === 'contents' && box.parent ?
      drawnBox(box.parent) : box.element;
  const hidden = new Set([
    ...frames.filter(frame => !readFrames.has(frame)),
    ...entryIndices.map(index => drawnBox(table.entries[index].box)),
    ...lineIndices.flatMap(index => table.walk.lines[index].boxes.map(drawnBox)),
  ]);
  const blank = {opacity: 0, clipPath: 'inset(50%)'};
  veils = [...hidden].map(element => element.animate([blank, blank], 60_000));
  await nextFrame();
  return {};
}

function unveil() {
  for (const animation of veils.splice(0)) animation.cancel();
  readFrames.clear();
  return {};
}
