// The numbered table of one frame. It keeps the elements themselves, so an index never depends on
// a selector, and what each looked like, so that input.js can refuse one that has changed.

const MOST_OPTIONS_SHOWN = 25;
const USUAL_OPERATIONS = 'click hover key drag';  // The driver assumes these, to keep rows short.
const DECISIVE_STATES = words('checked unchecked disabled readonly download');

let table = {id: 0, entries: []};
let unexaminedHosts = [];

// Most controls are these, and need not be asked what else they might be.
const isPlainControl = ({tag, role}) =>
    (tag === 'a' && role === 'link') || (tag === 'button' && role === 'button');

function operationsOf({element, role, box}, state) {
  if (state.includes('disabled')) return box.pane ? ['scroll'] : [];
  if (role === 'pane') return ['scroll', 'key'];
  const scroll = box.pane || box.scroller ? ['scroll'] : [];
  if (role === 'select') return ['select', 'key'];
  if (role === 'file') return ['upload'];
  if (!isPlainControl(box) && takesText(element) && !element.readOnly) {
    return ['type', 'enter', 'key', 'click', ...scroll];
  }
  const key = !box.role && isFocusable(element) ? ['key'] : [];
  if (role === 'hoverable') return ['hover', 'click', ...key, ...scroll];
  if (role === 'draggable') return ['drag', 'click', 'hover', ...key, ...scroll];
  return ['click', 'hover', 'key', 'drag', ...scroll];
}

function stateOfEntry({element, role, wrapper}) {
  const state = stateOf(element, role);
  return wrapper ? [...new Set([...state, ...stateOf(wrapper, '')])] : state;
}

// Everything about a control that must not change between the snapshot and the action.
function appearanceOf(entry, known = {}) {
  const {element, beside, context} = entry;
  const {label = labelOf(entry), state = stateOfEntry(entry), value = valueOf(element)} = known;
  let appearance = `${label}\n${value}\n${element.getAttribute('role')} ${element.type}\n`;
  for (const word of state) {
    if (DECISIVE_STATES.has(word)) appearance += word;
  }
  const {form} = element;
  appearance += form ? `${element.getAttribute('formaction')} ${form.getAttribute?.('action')}` :
                       element.getAttribute('href');
  if (accessible.has(element)) appearance += element.className;
  for (const piece of [beside, context[0]]) {
    for (const node of piece?.nodes ?? []) appearance += node.isConnected && (node.data ?? node.alt);
  }
  return appearance;
}

// The role and label that markup alone gives, where the table has better. A flow may hold these.
function plainNameOf(entry) {
  const {element, role, wrapper, parts, label} = entry;
  if (!wrapper && !parts?.length && !entry.badge && !accessible.has(element)) return undefined;
  const plain = [wrapper ? roleOf(wrapper) : role, markupLabel({...entry, parts: []}).label];
  return plain[0] === role && plain[1] === label ? undefined : plain;
}

// All that tells a swatch or a drawn shape from the next.
const shapeOf = element => squeeze(element instanceof SVGGeometryElement ?
    `${element.getAttribute('fill') ?? ''} ${element.localName}` : element.style.backgroundColor);

function hintOf({element, role, wrapper, box}) {
  if (wrapper) return roleOf(wrapper);
  if (role === 'gridcell') return columnOf({element});
  if (isPlainControl(box) || !isNativeField(element)) return box.start === box.end ? shapeOf(element) : '';
  if (TOGGLES.has(role)) return '';
  return squeeze(element.placeholder) ||
      (/^(text|select.*|password|file)$/.test(element.type) ? '' : element.type);
}

// What a person reads on a control that is named otherwise.
function faceOf({element, label, labels, box}) {
  const renamed = labels.length || element.ariaLabel || element.hasAttribute('aria-labelledby');
  if (!renamed || !box.role || isNativeField(element)) return '';
  const face = squeeze(element.localName === 'input' ? element.value : textOf(element));
  return face === label ? '' : face;
}

// Outside a form, the button beside a field is usually the one that acts on it.
function buttonBeside({element, box}, next) {
  const isField = next?.role === 'button' && !isPlainControl(box) && (takesText(element) || box.role === 'select');
  return isField && box.depth - depthInCommon(box, next.box) <= 2 ? next.label : undefined;
}

function rowOf(entry, previous, next, buttons, walk) {
  const {element, role, label, context, state, value, box} = entry;
  if (isInSight(box, walk.view) && isCovered(entry)) state.push('covered');
  if (box.pane) state.push(...scrollStateOf(box.element));
  const {submits = buttonBeside(entry, next), action} = submissionOf(element, buttons);
  const can = operationsOf(entry, state).join(' ');
  const given = content => content?.length ? content : undefined;  // JSON leaves the others out.
  return {
    role, label, state: given(state), can: can === USUAL_OPERATIONS ? undefined : can, value: given(value),
    depth: previous ? depthInCommon(box, previous.box) : 0, context: context[0]?.text,
    detail: given(squeeze(context.slice(1).map(piece => piece.text).join(' '))),
    hint: given(hintOf(entry)), plain: plainNameOf(entry), submits, action,
    face: given(faceOf(entry)),
    task: (label.includes(' ') && isTaskTitle(entry, walk)) || undefined,
    href: box.tag === 'a' && typeof element.href === 'string' ? element.href : undefined,
    name: !isPlainControl(box) && isNativeField(element) ? element.name : undefined,
    options: role !== 'select' ? undefined :
        optionsOf(element).slice(0, MOST_OPTIONS_SHOWN).map(one => squeeze(one.label)),
  };
}

const optionsOf = select => [...select.options].filter(option => !option.disabled);

// A sandboxed frame has no origin of its own, and one written by script has no address.
const frameOrigin = () => location.protocol.startsWith('http') ? location.origin : origin;

// `knownId` is a snapshot whose rows the driver still has. If they have not changed, as after most
// clicks on a large page, they are not sent again.
function snapshot(id, origins, mostControls, mostLines, annotated, knownId) {
  if (!origins.includes(frameOrigin())) return {foreign: location.href};
  watchChanges();
  doubts = new Map();
  const walk = new Walk(id, annotated);
  const selectors = findHoverSelectors().join();
  walk.hovered = new Set(selectors ? document.querySelectorAll(selectors) : []);
  const found = [];
  if (walk.root) collect(walk.root, walk, found);
  if (found.length > mostControls || walk.lines.length > mostLines) return {excess: true};
  const distinct = [...new Map(found.map(entry => [entry.element, entry])).values()];
  labelEntries(distinct, walk);
  const entries = withoutEchoes(distinct, walk);
  findNamesakes(entries, walk);
  for (const entry of entries) {
    entry.context = contextOf(entry, walk);
    entry.state = stateOfEntry(entry);
    entry.value = valueOf(entry.element);
    entry.appearance = appearanceOf(entry, entry);
  }
  const known = table.id === knownId ? table.sent : null;
  table = {id, entries, walk, path: location.pathname, sent: ''};
  unexaminedHosts = walk.hosts;
  const buttons = new Map();
  const rows = entries.map(
      (entry, index) => rowOf(entry, entries[index - 1], entries[index + 1], buttons, walk));
  table.sent = JSON.stringify(rows);
  return {
    url: location.href, title: document.title, unsent: hasUnsentForm(), hosts: walk.hosts.length,
    doubts: doubts.size, position: positionOf(walk.panes),
    elements: table.sent === known ? undefined : rows,
    lines: walk.lines.map(line => [line.text, +line.heading, +line.announced, +line.seen]),
  };
}

const serials = new WeakMap();
let lastSerial = 0;

// For each entry, a number that stays with its element for as long as the document lasts.
function serialsOf(id) {
  return (table.id === id ? table.entries : []).map(({element}) => {
    if (!serials.has(element)) serials.set(element, ++lastSerial);
    return serials.get(element);
  });
}

function takeHosts(most) {
  const hosts = unexaminedHosts.slice(0, most);
  for (const host of hosts) examinedHosts.add(host);
  return hosts;
}

function adoptRoot(root) {
  closedRoots.set(root.host, root);
}
