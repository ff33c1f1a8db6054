// The numbered table of one frame. It keeps the elements themselves, so an index never depends on
// a selector, and what each looked like, so that input.js can refuse one that has changed.

const MOST_OPTIONS_SHOWN = 25;

let table = {id: 0, entries: []};
let unexaminedHosts = [];

const firstClassOf = box => box.element.getAttribute('class')?.split(' ', 1)[0];
const areAlike = (one, other) => one.element.localName === other?.element.localName &&
    firstClassOf(one) === firstClassOf(other);

// The role of an element that only its listeners or its style show to be a control.
function impliedRole(box, hovered) {
  const {element} = box;
  if (!box.parent || box.owner) return '';
  const heard = listeners.get(element) ?? '';
  if (element.getAttribute('draggable') === 'true') return 'draggable';
  if (heard.includes('drop') || /\bdrop(pable|zone|-zone)\b/.test(element.className)) {
    return 'dropzone';
  }
  if (/click|press/.test(heard) || (box.pointer && !box.parent.pointer)) return 'clickable';
  return heard.includes('hover') || hovered.has(element) ? 'hoverable' : '';
}

function isReachable(box, view) {
  if (box.inert || !box.shown) return false;
  const {width, height} = areaOf(box);
  return (width > 0 && height > 0 && !isParked(areaOf(box), view)) ||
      (box.role === 'link' && box.children.some(child => isReachable(child, view)));
}

// Whether a box with an implied role is a control, and not a container that listens for others.
function standsAlone(box, role, inner, walk) {
  if (role === 'dropzone' || role === 'draggable') return true;
  const {width, height} = areaOf(box);
  if (width * height > innerWidth * innerHeight / 2) return false;
  if (inner.length === 0) return true;
  const pieces = walk.pieces.slice(box.start, Math.min(box.end, box.start + MOST_PIECES_IN_ITEM));
  return inner.length <= 3 && inner.every(control => roleOf(control.element)) &&
      pieces.some(piece => !piece.owner);
}

// Appends the controls at and below `box`, in document order.
function collect(box, walk, hovered, found) {
  const {element} = box;
  const first = found.length;
  const labelled = element.localName === 'label' ? element.control : null;
  if (labelled && TOGGLES.has(labelled.type) && !labelled.checkVisibility() &&
      isReachable(box, walk.view)) {
    found.push({box, element: labelled, role: labelled.type});
  } else if (box.role && (isReachable(box, walk.view) || isFile(element) ||
                          (TOGGLES.has(box.role) && walk.labels.has(element)))) {
    found.push({box, element, role: box.role});
  }
  box.children.forEach((child, index) => {
    child.repeated = areAlike(child, box.children[index - 1]) ||
        areAlike(child, box.children[index + 1]);
    collect(child, walk, hovered, found);
  });
  const role = box.role ? '' : impliedRole(box, hovered);
  if (!role || !isReachable(box, walk.view)) return;
  const rows = box.children.length > 1 && found.length === first && role === 'clickable' &&
      box.children.every(child => child.repeated && child.end > child.start);
  if (rows) {
    for (const row of box.children) found.push({box: row, element: row.element, role});
  } else if (standsAlone(box, role, found.slice(first, first + 4), walk)) {
    found.splice(first, 0, {box, element, role});
  }
}

function operationsOf({element, role}, state) {
  if (state.includes('disabled')) return [];
  if (role === 'select') return ['select', 'key'];
  if (role === 'file') return ['upload'];
  if (takesText(element) && !element.readOnly) return ['type', 'enter', 'key', 'click'];
  if (role === 'hoverable') return ['hover', 'click'];
  return role === 'draggable' ? ['drag', 'click', 'hover'] : ['click', 'hover', 'key', 'drag'];
}

// Everything about a control that must not change between the snapshot and the action.
function appearanceOf({element, role, labels, beside, context}, known = {}) {
  const {label = labelOf(element, labels, beside), state = stateOf(element, role)} = known;
  const witnesses = [...beside?.nodes ?? [], ...context[0]?.nodes ?? []];
  return [
    roleOf(element), label, valueOf(element),
    state.filter(word => /checked|disabled|readonly/.test(word)),
    element.getAttribute('href'), element.getAttribute('formaction'),
    element.form?.getAttribute?.('action'), witnesses.map(node => node.isConnected && node.data),
  ].join('\n');
}

function rowOf(entry, previous, buttons, view) {
  const {element, role, label, context, state} = entry;
  if (isInView(areaOf(entry.box), view) && isCovered(entry)) state.push('covered');
  const row = {role, label, state, can: operationsOf(entry, state), value: valueOf(element),
               depth: previous ? depthInCommon(entry.box, previous.box) : 0,
               context: context[0]?.text,
               detail: squeeze(context.slice(1).map(piece => piece.text).join(' ')),
               ...submissionOf(element, buttons)};
  if (element.localName === 'a' && typeof element.href === 'string') row.href = element.href;
  if (isNativeField(element)) {
    row.name = element.name;
    row.hint = TOGGLES.has(role) ? '' : squeeze(element.placeholder) ||
        (/^(text|textarea|select.*|password|file)$/.test(element.type) ? '' : element.type);
  }
  if (role === 'select') {
    row.options = optionsOf(element).slice(0, MOST_OPTIONS_SHOWN).map(one => squeeze(one.label));
  }
  for (const key in row) {
    if (!row[key]?.length && key !== 'depth') row[key] = undefined;
  }
  return row;
}

const optionsOf = select => [...select.options].filter(option => !option.disabled);

// A sandboxed frame has no origin of its own, and one written by script has no address.
const frameOrigin = () => location.protocol.startsWith('http') ? location.origin : origin;

function snapshot(id, origins, mostControls, mostLines) {
  if (!origins.includes(frameOrigin())) return {foreign: location.href};
  watchChanges();
  const walk = new Walk();
  const selectors = findHoverSelectors().join();
  const hovered = new Set(selectors ? document.querySelectorAll(selectors) : []);
  const found = [];
  if (walk.root) collect(walk.root, walk, hovered, found);
  if (found.length > mostControls || walk.lines.length > mostLines) return {excess: true};
  const distinct = [...new Map(found.map(entry => [entry.element, entry])).values()];
  labelEntries(distinct, walk);
  const entries = withoutEchoes(distinct, walk);
  for (const entry of entries) {
    entry.context = contextOf(entry, walk);
    entry.state = stateOf(entry.element, entry.role);
    entry.appearance = appearanceOf(entry, entry);
  }
  table = {id, entries, path: location.pathname};
  unexaminedHosts = walk.hosts;
  const buttons = new Map();
  return {
    url: location.href, title: document.title, unsent: hasUnsentForm(), hosts: walk.hosts.length,
    elements: entries.map((entry, index) => rowOf(entry, entries[index - 1], buttons, walk.view)),
    lines: walk.lines.map(line => [line.text, line.heading, line.announced, line.seen]),
  };
}

function takeHosts(most) {
  const hosts = unexaminedHosts.slice(0, most);
  for (const host of hosts) examinedHosts.add(host);
  return hosts;
}

function adoptRoot(root) {
  closedRoots.set(root.host, root);
}
