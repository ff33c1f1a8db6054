// What tells one control from its neighbours: the text beside it, and its row, card or group.

const MOST_PIECES_IN_ITEM = 40;
const FEW_PIECES = 6;
const MOST_LABEL_SEARCHES = 50;
const ITEM = 'li, tr, article, [role=row], [role=listitem], [class*=card], [class*=product]';
const LANDMARK = 'nav, body > header, body > footer';
const GROUP = 'fieldset, [role=group], [role=radiogroup]';

function depthInCommon(one, other) {
  while (one !== other) {
    if (one.depth > other.depth) one = one.parent;
    else other = other.parent;
  }
  return one.depth;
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
    const taken = nearest.owner && nearest !== after;
    return elsewhere || taken || !hasWords(nearest.text) ? null : nearest;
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
      !naming.has(walk.pieces[box.start]) ||
      (role !== 'hoverable' && element.localName !== 'label'));
}
