// The numbered table of one frame. It keeps the elements themselves, so an index never depends on
// a selector, and what each looked like, so that input.js can refuse one that has changed.

const MOST_PIECES_IN_ITEM = 40;
const FEW_PIECES = 6;
const MOST_LABEL_SEARCHES = 50;
const MOST_OPTIONS_SHOWN = 25;
const ITEM = 'li, tr, article, [role=row], [role=listitem], [class*=card], [class*=product]';
const LANDMARK = 'nav, body > header, body > footer';
const GROUP = 'fieldset, [role=group], [role=radiogroup]';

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
  if (labelled && TOGGLES.has(labelled.type) && !labelled.checkVisibility() && isReachable(box, walk.view)) {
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

function textBeside({box, role}, walk) {
  let outer = box;
  for (let level = 0; level < 3 && outer.parent; level++) {
    outer = outer.parent;
    const before = box.start > outer.start ? walk.pieces[box.start - 1] : null;
    const after = box.end < outer.end ? walk.pieces[box.end] : null;
    const nearest = TOGGLES.has(role) ? after ?? before : before;
    if (!nearest) continue;
    const item = nearest.nodes[0].parentElement?.closest(ITEM);
    const elsewhere = item && !isWithin(box.element, item);
    return elsewhere || !hasWords(nearest.text) || (nearest.owner && nearest !== after) ? null : nearest;
  }
  return null;
}

// The pieces of text that say which row, card or group a control belongs to, its title first. A
// control with namesakes takes the nearest text there is; any other only that of a true item.
function contextOf(entry, walk) {
  const {element, role, label, box, hasNamesake} = entry;
  const isField = isNativeField(element) && !TOGGLES.has(role);
  if (!hasNamesake && (isField || role === 'link')) return [];
  const isTitledOtherwise = ({start}) =>
      walk.pieces[start]?.heading && !label.includes(walk.pieces[start].text);
  let outer = box.parent;
  for (let level = 0; outer && level < 8; outer = outer.parent, level++) {
    const small = outer.end - outer.start <= MOST_PIECES_IN_ITEM && outer.parent;
    if (!hasNamesake && !small) break;
    if (outer.element.matches(LANDMARK) && !outer.element.closest(ITEM)) {
      const name = statedLabel(outer.element, []) || outer.element.localName;
      return hasNamesake ? [{text: name, nodes: []}] : [];
    }
    const grouped = TOGGLES.has(role) && outer.element.matches(GROUP);
    const isItem = outer.element.matches(ITEM) || (outer.repeated &&
        (hasNamesake ? outer.depth <= entry.forkDepth + 2 : isTitledOtherwise(outer)));
    if (!hasNamesake && !grouped && !isItem) continue;
    const namesItem = ({owner, text, heading}) => !owner || heading ||
        (isItem && /^(link|)$/.test(roleOf(owner)) && !walk.commonLabels.has(text)) ||
        (isItem && TOGGLES.has(owner.type) && !TOGGLES.has(role));
    const from = small || grouped ? outer.start : Math.max(outer.start, box.start - 1);
    const whole = grouped || (small && (isItem || outer.end - outer.start <= FEW_PIECES));
    const to = whole ? Math.min(outer.end, from + MOST_PIECES_IN_ITEM) : box.start;
    const pieces = walk.pieces.slice(from, to)
        .filter(piece => hasWords(piece.text) && !label.includes(piece.text) && namesItem(piece));
    const title = pieces.find(piece => piece.heading) ?? pieces[0];
    if (title) return grouped ? [title] : [title, ...pieces.filter(piece => piece !== title)];
  }
  return [];
}

// Labels the entries, and marks those that share role and label with one that does something else.
function labelEntries(entries, walk) {
  const kinds = new Map();
  let searches = 0;
  for (const entry of entries) {
    const {element, role} = entry;
    // `element.labels` finds hidden ones too, but searches the whole document each time.
    entry.labels = walk.labels.get(element) ??
        (isNativeField(element) && element.id && searches++ < MOST_LABEL_SEARCHES ?
             [...element.labels] : []);
    const bare = (isNativeField(element) || TOGGLES.has(role)) && !entry.labels.length;
    entry.beside = bare ? textBeside(entry, walk) : null;
    entry.label = labelOf(element, entry.labels, entry.beside);
    if (!entry.label.includes(entry.beside?.text)) entry.beside = null;
    if (role === 'clickable' && entry.box.end === entry.box.start + 1) {
      walk.pieces[entry.box.start].owner ??= element;
    }
    const kind = `${role} ${entry.label}`;
    if (!kinds.has(kind)) kinds.set(kind, []);
    kinds.get(kind).push(entry);
  }
  const aimOf = ({element}) => /^(?!#|javascript:)./.test(element.getAttribute('href') ?? '') ?
      element.href : element;
  walk.commonLabels = new Set();
  for (const alike of kinds.values()) {
    if (new Set(alike.map(aimOf)).size === 1) continue;
    walk.commonLabels.add(alike[0].label);
    alike.forEach((entry, index) => {
      entry.hasNamesake = true;
      entry.forkDepth = depthInCommon(entry.box, (alike[index - 1] ?? alike[1]).box);
    });
  }
}

// A checkbox and the text that names it are one control, even if that text has a listener.
function withoutEchoes(entries, walk) {
  const naming = new Set(entries.filter(({role}) => TOGGLES.has(role)).map(({beside}) => beside));
  return entries.filter(({box, element, role}) => box.role || box.end !== box.start + 1 ||
      !naming.has(walk.pieces[box.start]) || (role !== 'hoverable' && element.localName !== 'label'));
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
    roleOf(element), label, valueOf(element), state.filter(word => /checked|disabled|readonly/.test(word)),
    element.getAttribute('href'), element.getAttribute('formaction'),
    element.form?.getAttribute?.('action'), witnesses.map(node => node.isConnected && node.data),
  ].join('\n');
}

function depthInCommon(one, other) {
  while (one !== other) {
    if (one.depth > other.depth) one = one.parent;
    else other = other.parent;
  }
  return one.depth;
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
