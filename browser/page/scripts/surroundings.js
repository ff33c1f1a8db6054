// What a person reads before pressing a control: the dialog that it is in, or else the page. The
// driver works out from this what "Yes" or "Finish" agrees to.

const MOST_PARTS = 600;  // On each side of the control.
const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [popover]';
const CARD_FIELD = /cc-(number|csc)|card.?(num|no\b)|^card\b|\bcv[vc]\b|\biban\b/i;

// Many dialogs state no role. They are small boxes with text that float above the page.
function dialogAround(box, walk) {
  for (let outer = box.parent; outer?.parent; outer = outer.parent) {
    const floats = outer.style.position === 'fixed' && isSmall(outer) &&
        walk.pieces.slice(outer.start, outer.end).some(piece => !piece.owner);
    if (floats || outer.element.matches(DIALOG)) return outer;
  }
  return null;
}

// For a field, the button that Enter stands for.
function entryPressedBy(entry, index) {
  const {element} = entry;
  if (!isNativeField(element)) return entry;
  const button = defaultButtons(element.getRootNode()).get(element.form)?.button;
  const next = table.entries[index + 1];
  return table.entries.find(one => one.element === button) ?? (buttonBeside(entry, next) ? next : entry);
}

function partOfEntry({element, role, label, value, state}) {
  if (role === 'select') return ['choice', value];
  if (TOGGLES.has(role)) return state.includes('checked') ? ['choice', label] : null;
  if (takesText(element)) {
    const names = [label, element.name, element.autocomplete, element.placeholder];
    return names.some(name => CARD_FIELD.test(name ?? '')) ? ['card', label] : null;
  }
  return /^(button|link|clickable)$/.test(role) ? [role === 'link' ? role : 'button', label] : null;
}

// The lines of `scope` that have words outside controls, each with its place among the pieces.
function placedLines(scope, from, to, walk) {
  const pieces = walk.pieces.slice(Math.max(scope.start, from), Math.min(scope.end, to))
      .map((piece, offset) => ({...piece, place: Math.max(scope.start, from) + offset}))
      .filter(piece => !piece.owner || isLinkText(piece));
  return [...Map.groupBy(pieces, piece => piece.line).values()]
      .filter(line => line.some(piece => !piece.owner && hasWords(piece.text)))
      .map(line => ({place: line[0].place,
                     part: [line[0].heading ? 'heading' : 'text', line.map(({text}) => text).join(' ')]}));
}

// `before` and `after` hold [kind, words] in page order.
function surroundingsOf(id, index) {
  if (table.id !== id) return {};
  const {walk, entries} = table;
  const {box, element} = entryPressedBy(entries[index], index);
  const dialog = dialogAround(box, walk);
  const scope = dialog ?? walk.root;
  const sides = [placedLines(scope, box.start - MOST_PARTS, box.start, walk),
                 placedLines(scope, box.end, box.end + MOST_PARTS, walk)];
  for (const entry of entries) {
    const isNear = Math.abs(entry.box.start - box.start) <= MOST_PARTS && !isWithin(element, entry.element);
    const part = isNear && (!dialog || isWithin(entry.element, dialog.element)) && partOfEntry(entry);
    if (!part) continue;
    const follows = entry.box.start > box.start || (entry.box.start === box.start &&
        element.compareDocumentPosition(entry.element) & Node.DOCUMENT_POSITION_FOLLOWING);
    sides[follows ? 1 : 0].push({place: entry.box.start - 0.5, part});
  }
  // A payment service draws its card field in a frame of its own.
  const frames = [...scope.element.querySelectorAll('iframe')];
  if (frames.some(frame => /\b(card|payment)\b/i.test(frame.title) && showsFrame(frame).shown)) {
    sides[0].push({place: -1, part: ['card', '']});
  }
  const [before, after] =
      sides.map(side => side.sort((one, other) => one.place - other.place).map(({part}) => part));
  return {before, after, dialog: Boolean(dialog), navigation: Boolean(element.closest('nav, [role=navigation]'))};
}
