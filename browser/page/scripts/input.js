// Acting on an entry of the table, and waiting for the page. Each act first checks that the entry
// is as the snapshot showed it, and answers {stale}, {covered}, {refused} or what the driver needs.

const SET_BY_VALUE = words('date time datetime-local month week color range');
const POINTER_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];
const SPOTS = [[.5, .5], [.03, .5], [.97, .5], [.25, .25], [.75, .75], [.25, .75], [.75, .25]];

const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), pause(100)]);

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
function lands(hit, surface, control) {
  for (let node = hit; node; node = parentOf(node)) {
    if (node === surface || node === control) return true;
    if (roleOf(node) && !isNativeField(node)) return false;
  }
  return false;
}

const surfacesOf = ({element, labels}) =>
    TOGGLES.has(element.type) ? [element, ...labels] : [element];

function findSpot(entry) {
  let cover = null;
  for (const surface of surfacesOf(entry)) {
    const boxes =
        [...surface.getClientRects(), ...surface.firstElementChild?.getClientRects() ?? []];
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
  if (!entryAt(id, index)) return {stale: true};
  if ('x' in spot) return spot;
  const modal = document.querySelector('dialog:modal');
  const cover = spot.cover ?? (isWithin(entry.element, modal) ? null : modal);
  return cover ? {covered: describeCover(cover)} : {unreachable: true};
}

// The same without scrolling, for the far end of a drag.
function pointAt(id, index) {
  const entry = entryAt(id, index);
  const spot = entry ? findSpot(entry) : {stale: true};
  return 'cover' in spot ? {refused: 'both ends of the drag are not in view at once'} : spot;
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

async function aimAt(id, index) {
  const spot = await locate(id, index);
  const entry = table.entries[index];
  if ('x' in spot) aim = {entry, until: performance.now() + 10000};
  if (!spot.stale && !spot.covered && entry.role === 'button') filledFields.clear();
  if (!spot.unreachable || !TOGGLES.has(entry.element.type)) return spot;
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

const filledFields = new Set();
addEventListener('submit', () => filledFields.clear(), true);

const hasUnsentForm = () =>
    [...filledFields].some(field => field.form && field.checkVisibility() && field.value);

function focusOn(id, index) {
  const entry = entryAt(id, index);
  if (!entry) return {stale: true};
  const {element} = entry;
  element.focus();
  if (!entryAt(id, index)) return {stale: true};
  if (isWithin(element.getRootNode().activeElement, element)) return {};
  const cover = findSpot(entry).cover ?? document.querySelector('dialog:modal');
  return cover ? {covered: describeCover(cover)} : {refused: 'it does not take the keyboard'};
}

function announceEdit(element) {
  element.dispatchEvent(new Event('input', {bubbles: true, composed: true}));
  element.dispatchEvent(new Event('change', {bubbles: true}));
}

// The check and the typing are one step, so no other frame can take the focus between them.
function typeInto(id, index, text, secret) {
  const focused = focusOn(id, index);
  if (Object.keys(focused).length) return focused;
  const {element} = table.entries[index];
  if (secret) hiddenValues.add(element);
  filledFields.add(element);
  if (SET_BY_VALUE.has(element.type)) {
    element.value = text;
    announceEdit(element);
  } else {
    if (isEditor(element)) getSelection().selectAllChildren(element);
    else element.select();
    // Rich editors ignore a script's edits, so the driver types into those.
    if (isEditor(element) && !secret) return {needsKeys: true};
    const key = {key: 'Unidentified', keyCode: 229, bubbles: true, composed: true};
    element.dispatchEvent(new KeyboardEvent('keydown', key));
    if (element.getRootNode().activeElement !== element) return {stale: true};
    document.execCommand(text ? 'insertText' : 'delete', false, text);
    element.dispatchEvent(new KeyboardEvent('keyup', key));
  }
  const rejected = text && !valueOf(element) && element.type !== 'text';
  return rejected ? {refused: `the ${element.type} field does not accept that value`} : {};
}

function listOptions(id, index) {
  const entry = entryAt(id, index);
  if (!entry) return {stale: true};
  const options = optionsOf(entry.element);
  return {options: options.map(({label, value}) => ({label: squeeze(label), value}))};
}

function selectOption(id, index, position, label) {
  const focused = focusOn(id, index);
  if (focused.stale || focused.covered) return focused;
  const {element} = table.entries[index];
  const option = optionsOf(element)[position];
  if (squeeze(option?.label) !== label) return {stale: true};
  option.selected = true;
  announceEdit(element);
  return {};
}

const elementAt = (id, index) => entryAt(id, index)?.element;

// To the end of what is loaded, which is what makes a page load more: the table already holds the
// rest. Lists that draw only their visible rows move a screen at a time.
function scrollOn(id, index) {
  const canScroll = element => element.scrollTop + element.clientHeight < element.scrollHeight - 1;
  const isPane = element => canScroll(element) &&
      /auto|scroll/.test(getComputedStyle(element).overflowY);
  let pane = table.id === id ? table.entries[index]?.element : null;
  while (pane && !isPane(pane)) pane = parentOf(pane);
  const page = document.scrollingElement;
  pane ??= canScroll(page) ? page : [...document.querySelectorAll('*')].find(isPane);
  if (!pane) return {refused: 'the page is already at its end'};
  const last = table.entries.findLast(({element}) => isWithin(element, pane))?.element;
  const top = pane === page ? 0 : pane.getBoundingClientRect().top;
  const loaded = (last?.getBoundingClientRect().bottom ?? 0) - top;
  pane.scrollBy({top: Math.max(pane.clientHeight * 0.9, loaded - 60), behavior: 'instant'});
  return {};
}
