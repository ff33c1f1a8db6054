// Which boxes of the walk are offered as controls, and as what.

const MOST_CONTROLS_IN_ROW = 8;
const LONGEST_DAY = 3;  // Letters, as in Mon or 12A.
const LIST_TAGS = words('ul ol menu table tbody');
const HOLDS_OTHERS = words('link option treeitem tab menuitem combobox');
const WRAPS_LINKS = words('tab menuitem option treeitem button');

const firstClassOf = box => box.element.getAttribute('class')?.split(' ', 1)[0] ?? '';
const areAlike = (one, other) => one.tag === other?.tag &&
    (one.tag === 'li' || one.tag === 'tr' || firstClassOf(one) === firstClassOf(other));
const heardOn = box => listeners.get(box.element) ?? '';
const isFocusable = element => element.tabIndex >= 0 || element.hasAttribute('tabindex');

// Every field is here from the start, as in a box.
const entryFor = (box, element, role, parts = []) => ({
  box, element, role, parts, wrapper: null, labels: [], beside: null, label: '', namesakes: null,
  forkDepth: 0, cardPieces: null, context: [], state: [], value: '', appearance: '', badge: '',
});

// The role of an element that only its listeners, its style or its place show to be a control.
function impliedRole(box, walk) {
  const {element} = box;
  if (!box.parent) return '';
  const heard = heardOn(box);
  if (box.owner) {
    const apart = heard.includes('click') && HOLDS_OTHERS.has(roleOf(box.owner)) &&
        squeeze(textOf(element)) !== squeeze(textOf(box.owner));
    return apart ? 'clickable' : '';
  }
  if (box.cell && element.closest('[role=grid], [role=treegrid]')) return box.cell;
  if (element.getAttribute('draggable') === 'true') return 'draggable';
  if (heard.includes('drop') || /\bdrop(pable|zone|-zone)\b/.test(element.className)) {
    return 'dropzone';
  }
  if (/click|press/.test(heard) || (box.pointer && !box.parent.pointer)) return 'clickable';
  if (heard.includes('key') && element.tabIndex >= 0) return 'focusable';
  return heard.includes('hover') || walk.hovered.has(element) ? 'hoverable' : '';
}

function isReachable(box, view) {
  if (box.inert || !box.shown) return false;
  const {width, height} = areaOf(box);
  return (width > 0 && height > 0 && !isParked(areaOf(box), view)) ||
      (Boolean(box.role || box.served) && box.children.some(child => isReachable(child, view)));
}

// A control that a widget has taken the place of, that is there for screen readers alone, or that
// only displays a list's choice.
function isSetAside(box) {
  const {element} = box;
  const withdrawn = isNativeField(element, box.tag) && element.tabIndex < 0 &&
      element.getAttribute('aria-hidden') === 'true';
  const {width, height} = areaOf(box);
  const speck = width > 0 && width <= 2 && height <= 2 && !takesText(element);
  const display = box.role === 'textbox' && !takesText(element) && box.parent?.role === 'combobox';
  return (withdrawn || speck || display) && !TOGGLES.has(box.role);
}

// A code editor draws its own text, and takes the keyboard through a textarea that cannot be seen.
function hiddenTextareaOf(box) {
  const field = box.children.map(child => child.children.length === 1 ? child.children[0] : child)
      .find(child => child.tag === 'textarea');
  if (!field || box.children.length < 2 || field.element.disabled) return null;
  const concealed = Math.min(areaOf(field).width, areaOf(field.parent).width) <= SLIVER ||
      getComputedStyle(field.element).opacity === '0';
  const pressed = [box, ...box.children].some(one => /press|click/.test(heardOn(one)));
  return concealed && pressed ? field : null;
}

// The items that a container listens on behalf of; none when it listens for itself.
function itemsServedBy(box, role) {
  let list = box;
  while (!list.role && list.children.length === 1 && !/^(ul|ol|tbody)$/.test(list.tag)) {
    list = list.children[0];
  }
  if (list.tag === 'table') list = list.children.find(child => child.tag === 'tbody') ?? list;
  if (list.role) return [];
  // In a calendar or a plan of seats, each cell is a choice of its own.
  const cells = list.tag === 'tbody' && list.children.every(row => row.children.length > 2) ?
      list.children.flatMap(row => row.children).filter(cell => cell.tag === 'td') : [];
  if (cells.length && cells.every(cell => cell.element.textContent.trim().length <= LONGEST_DAY)) {
    return cells;
  }
  if (LIST_TAGS.has(list.tag)) return list.children;
  const isItself = role === 'dropzone' ? !/press|drag/.test(heardOn(box)) : box.repeated &&
      box.parent.children.some(other => other !== box && heardOn(other) === heardOn(box));
  const alike = list.children.every(child => areAlike(child, list.children[0]));
  return !isItself && alike && list.children.length > 1 ? list.children : [];
}

// Hands the role of a container that listens down to its items, those of inner lists included.
function serveItems(box, role) {
  const items = itemsServedBy(box, role)
      .filter(item => item.element.getAttribute('draggable') !== 'true');
  const serve = item => {
    item.served = role === 'dropzone' ? 'draggable' : 'clickable';
    for (const list of item.children) {
      if (LIST_TAGS.has(list.tag)) list.children.forEach(serve);
    }
  };
  items.forEach(serve);
  return items.length > 0;
}

// Whether a box with an implied role is a control, and not a container that listens for others.
function standsAlone(box, role, inner, walk) {
  if (role === 'dropzone' || role === 'draggable') return true;
  const {width, height} = areaOf(box);
  if (width * height > walk.view.innerWidth * walk.view.innerHeight / 2) return false;
  if (inner.length === 0) return true;
  const isRow = role === 'clickable' && (box.repeated || box.served || /click/.test(heardOn(box)));
  if (isRow ? inner.length > MOST_CONTROLS_IN_ROW && !box.served :
              inner.length > 3 || inner.some(control => !control.box.role)) {
    return false;
  }
  return walk.pieces.slice(box.start, Math.min(box.end, box.start + MOST_PIECES_IN_ITEM)).some(
      ({owner}, offset) => !owner && !inner.some(
          control => control.box.start <= box.start + offset && box.start + offset < control.box.end));
}

// The control that markup makes of this box, if it can be used.
function statedControl(box, walk) {
  const {element, role} = box;
  const labelled = box.tag === 'label' ? element.control : null;
  if (labelled && TOGGLES.has(labelled.type) && !labelled.checkVisibility() &&
      isReachable(box, walk.view)) {
    return entryFor(box, labelled, labelled.type);
  }
  if (!role) return null;
  const usable = role === 'file' || (TOGGLES.has(role) && walk.labels.has(element)) ||
      (isReachable(box, walk.view) && !isSetAside(box));
  return usable ? entryFor(box, element, role) : null;
}

// Appends the controls at and below `box`, in document order.
function collect(box, walk, found) {
  const {element, children} = box;
  const textarea = children.length > 1 && box.endField > box.firstField && hiddenTextareaOf(box);
  if (textarea && isReachable(box, walk.view)) {
    drawnBy.set(textarea.element, element);
    found.push(entryFor(box, textarea.element, 'textbox'));
    return;
  }
  const stated = statedControl(box, walk);
  if (stated) found.push(stated);
  const first = found.length;
  for (let index = 1; index < children.length; index++) {
    if (!areAlike(children[index], children[index - 1])) continue;
    children[index].repeated = children[index - 1].repeated = true;
  }
  const own = box.role ? '' : impliedRole(box, walk);
  const serves = (own === 'clickable' || own === 'dropzone') && !box.served && serveItems(box, own);
  for (const child of children) collect(child, walk, found);

  const inner = found.length > first ? found.slice(first) : [];
  if (!stated && !inner.length) doubtRole(element, walk.id);
  if (stated && inner.length === 1 && WRAPS_LINKS.has(box.role) && inner[0].role === 'link' &&
      inner[0].box.end - inner[0].box.start === box.end - box.start) {
    inner[0].wrapper = element;  // A click can only go to the link.
    found.splice(first - 1, 1);
  }
  const role = box.role || (serves && inner.length) ? '' :
      (box.served && /^(hoverable|dropzone|)$/.test(own) ? box.served : own);
  if (role && isReachable(box, walk.view) && standsAlone(box, role, inner, walk)) {
    box.offered = true;
    const parts = inner.filter(control => control.role !== 'link' && role === 'clickable');
    found.splice(first, 0, entryFor(box, element, role, parts.map(part => part.box.element)));
  } else if (box.pane && !stated && isReachable(box, walk.view)) {
    found.push(entryFor(box, element, 'pane'));
  }
}
