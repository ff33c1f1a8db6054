// Aiming at an entry of the table, and waiting for the page. Each act first checks that the entry
// is as the snapshot showed it, and answers {stale}, {covered}, {refused} or what the driver needs.

const POINTER_EVENTS = words('pointerdown mousedown pointerup mouseup click dblclick contextmenu');
const ANNOUNCING = '[role=alert], [role=status], [role=dialog], [role=alertdialog], ' +
    '[aria-live], dialog, output';
const COVER_PATIENCE = 1000;  // Milliseconds. Dialogs and pickers fade in less.
const SPOTS = [[.5, .5], [.03, .5], [.97, .5], [.25, .25], [.75, .75], [.25, .75], [.75, .25]];

const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), pause(100)]);

const linger = () => pause(100);

// Resolves once the document is parsed and what the last input started has been drawn.
async function drawn() {
  if (document.readyState === 'loading') {
    const parsed = new Promise(resolve => addEventListener('DOMContentLoaded', resolve));
    await Promise.race([parsed, pause(5000)]);
  }
  await nextFrame();
  await pause(0);
  return {url: location.href, loading: document.readyState !== 'complete',
          blank: location.href === 'about:blank' && !document.body?.firstChild};
}

let changed = false;
const observer = new MutationObserver(() => {
  changed = true;
  observer.disconnect();
});

function watchChanges() {
  changed = false;
  observer.observe(document,
                   {subtree: true, childList: true, attributes: true, characterData: true});
}

addEventListener('scroll', () => changed = true, {capture: true, passive: true});

const hasChanged = () => ({changed});

function entryAt(id, index) {
  const entry = table.id === id && table.path === location.pathname ? table.entries[index] : null;
  return entry?.element.isConnected && appearanceOf(entry) === entry.appearance ? entry : null;
}

function elementAtPoint(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = rootOf(hit)?.elementFromPoint(x, y)) && inner !== hit;) {
    hit = inner;
  }
  return hit;
}

// Whether a click on `hit` goes to `surface`, and not to a link or another control inside it.
function lands(hit, surface, {element, parts}) {
  for (let node = hit; node; node = parentOf(node)) {
    if (node === surface || node === element) return true;
    if (parts?.includes(node) || (roleOf(node) && !isNativeField(node))) return false;
  }
  return false;
}

const surfacesOf = ({element, labels}) =>
    TOGGLES.has(element.type) ? [element, ...labels] : [drawnBy.get(element) ?? element];

// Where the element's own text is, for a row that its controls nearly fill.
function textAreasOf(element) {
  const range = new Range();
  range.selectNodeContents(element);
  return range.getClientRects();
}

function findSpot(entry) {
  let cover = null;
  for (const surface of surfacesOf(entry)) {
    const boxes = [...surface.getClientRects(), ...entry.parts?.length ? textAreasOf(surface) :
        surface.firstElementChild?.getClientRects() ?? []];
    for (const box of boxes.filter(area => isInView(area)).slice(0, 4)) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      for (const [across, down] of SPOTS) {
        const x = left + (Math.min(box.right, innerWidth) - left) * across;
        const y = top + (Math.min(box.bottom, innerHeight) - top) * down;
        const hit = elementAtPoint(x, y);
        if (lands(hit, surface, entry.element)) return {x, y};
        if (hit && !isWithin(surface, hit) && !surfacesOf(entry).some(own => isWithin(hit, own))) {
          cover ??= hit;
        }
      }
    }
  }
  return {cover};
}

// Whether the middle of a box is in the window, and not scrolled out of its pane.
function isInSight(box, view) {
  const area = areaOf(box);
  if (!isInView(area, view)) return false;
  const pane = box.scroller && areaOf(box.scroller);
  const [x, y] = [area.left + area.width / 2, area.top + area.height / 2];
  return !pane || (x > pane.left && x < pane.right && y > pane.top && y < pane.bottom);
}

const isCovered = entry => Boolean(findSpot(entry).cover);

function describeCover(cover) {
  let layer = cover;
  for (let node = cover; node && node !== document.body; node = parentOf(node)) {
    if (node.matches(ANNOUNCING) || getComputedStyle(node).position === 'fixed') layer = node;
  }
  const dialog = [...document.querySelectorAll('dialog[open], [role=dialog], [role=alertdialog]')]
      .find(element => element.checkVisibility());
  const text = squeeze(`${statedLabel(layer, [])} ${textOf(layer)}`) ||
      (dialog && squeeze(textOf(dialog))) || authorsName(layer);
  return `${layer.getAttribute('role') ?? layer.localName} "${text}"`;
}

async function animationsAround(elements) {
  const running = document.getAnimations().filter(({effect, playState}) =>
      playState === 'running' && effect.getComputedTiming().endTime < 2000 &&
      elements.some(element => element !== effect.target && isWithin(element, effect.target)));
  if (!running.length) return;
  await Promise.race([Promise.allSettled(running.map(({finished}) => finished)), pause(1000)]);
}

// A point where the pointer reaches the entry, after scrolling if need be.
async function locate(id, index) {
  const entry = entryAt(id, index);
  if (!entry) return {stale: true};
  await animationsAround([entry.element]);
  let spot = findSpot(entry);
  for (const block of ['center', 'end', 'start']) {
    if ('x' in spot) break;
    entry.box.element.scrollIntoView({block, inline: 'center', behavior: 'instant'});
    await nextFrame();
    if (spot.cover) await animationsAround([spot.cover.firstElementChild ?? spot.cover]);
    spot = findSpot(entry);
  }
  const coverOf = ({cover}) => {
    const modal = document.querySelector('dialog:modal');
    return cover ?? (isWithin(entry.element, modal) ? null : modal);
  };
  // Script fades a cover as often as a style sheet does, so only looking again shows it going.
  for (const until = performance.now() + COVER_PATIENCE;
       !('x' in spot) && coverOf(spot) && performance.now() < until; spot = findSpot(entry)) {
    await pause(30);
  }
  if (!entryAt(id, index)) return {stale: true};
  if ('x' in spot) return spot;
  return coverOf(spot) ? {covered: describeCover(coverOf(spot))} : {unreachable: true};
}

// The child of `ancestor` that holds `node`.
function branchOf(node, ancestor) {
  while (node && parentOf(node) !== ancestor) node = parentOf(node);
  return node;
}

// A list moves an item past another only once the pointer is past the other's middle. This gives
// such a point, or nothing if the two are not items of one list.
function pointPast(moved, {element, role}) {
  let list = parentOf(element);
  while (list && !isWithin(moved, list)) list = parentOf(list);
  const [from, to] = [moved, element].map(node => list && branchOf(node, list));
  const isItem = to === element || !hasWords(textOf(element));  // Or else the item's handle.
  if (!from || role === 'dropzone' || from.localName !== to.localName || !isItem) return null;
  const [start, area] = [from, to].map(item => item.getBoundingClientRect());
  const inRow = [to.previousElementSibling, to.nextElementSibling].some(
      other => other?.offsetWidth && Math.abs(other.getBoundingClientRect().top - area.top) < 2);
  const girth = inRow ? 'height' : 'width';
  if (Math.abs(start[girth] - area[girth]) > area[girth] / 4) return null;
  const past = from.compareDocumentPosition(to) & Node.DOCUMENT_POSITION_FOLLOWING ? .8 : .2;
  // Slantwise in a row: while its first item is dragged, jQuery UI takes a row for a column.
  return {x: area.left + area.width * (inRow ? past : .5), y: area.top + area.height * past};
}

// Where to let go of the entry `movedIndex`, without scrolling.
function dropPoint(id, index, movedIndex) {
  const entry = entryAt(id, index);
  if (!entry) return {stale: true};
  const spot = findSpot(entry);
  if ('cover' in spot) return {refused: 'both ends of the drag are not in view at once'};
  const moved = entryAt(id, movedIndex);
  const past = moved && pointPast(moved.element, entry);
  return past && past.y > 0 && past.y < innerHeight ? past : spot;
}

// The page may move between `locate` and the click. A click that would land elsewhere is dropped.
let aim = null;

function guardClick(event) {
  if (!aim || !event.isTrusted || performance.now() > aim.until) return;
  const path = event.composedPath();
  aim.missed ??= !surfacesOf(aim.entry).some(own => path.includes(own) || isWithin(own, path[0]) &&
                                                 closedRoots.has(path[0]));
  if (!aim.missed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
for (const type of POINTER_EVENTS) addEventListener(type, guardClick, true);

// Only for a `plain` click may a checkbox be ticked without the pointer.
async function aimAt(id, index, plain) {
  const spot = await locate(id, index);
  const entry = table.entries[index];
  if ('x' in spot) aim = {entry, until: performance.now() + 10000};
  if (!spot.stale && plain && TOGGLES.has(entry.element.type)) {
    const wanted = entry.element.type === 'radio' || !entry.element.checked;
    expectChoice(id, index, entry.element, () => entry.element.checked === wanted);
  }
  if (!spot.stale && !spot.covered && entry.role === 'button') filledFields.clear();
  if (!spot.unreachable || !plain || !TOGGLES.has(entry.element.type)) return spot;
  // Nothing covers it, yet no pixel is its own: a hidden checkbox whose whole label is a link.
  entry.element.click();
  return {};
}

function endAim() {
  const missed = aim?.missed;
  aim = null;
  return {missed};
}

// Carries a point in the frame that `owner` holds into this frame.
async function throughFrame(owner, x, y) {
  for (let attempt = 0; ; attempt++) {
    const box = owner.getBoundingClientRect();
    const style = getComputedStyle(owner);
    const scale = box.width / owner.offsetWidth;
    const spot = {x: box.left + (owner.clientLeft + parseFloat(style.paddingLeft) + x) * scale,
                  y: box.top + (owner.clientTop + parseFloat(style.paddingTop) + y) * scale};
    const hit = elementAtPoint(spot.x, spot.y);
    if (hit === owner) return spot;
    if (attempt > 1) return {covered: describeCover(hit ?? document.body)};
    if (attempt === 0) owner.scrollIntoView({block: 'nearest', behavior: 'instant'});
    else scrollBy({top: spot.y - innerHeight / 2, behavior: 'instant'});
    await nextFrame();
    await nextFrame();
  }
}

const showsFrame = owner => ({shown: owner.checkVisibility({visibilityProperty: true}) &&
                                     owner.offsetWidth > 4 && owner.offsetHeight > 4});
