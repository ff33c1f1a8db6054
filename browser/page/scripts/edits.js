// Whether a field has kept what was put into it. A page may undo an edit at once or a moment later,
// so the driver asks when the page has settled.

let edits = {id: 0, checks: new Map()};

function expectEdit(id, index, check) {
  if (edits.id !== id) edits = {id, checks: new Map()};
  edits.checks.set(index, check);
}

// 'lost', 'changed', 'undone', or '' for an edit that holds or whose field has left the page.
function fateOfEdit(id, index) {
  const {element, fate} = (edits.id === id && edits.checks.get(index)) || {};
  return element?.isConnected ? {fate: fate(), holds: valueOf(element)} : {};
}

const lettersOf = text => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

// A mask may add signs or change them, as in "(555) 0100". It may not drop any.
const holdsText = (held, text) => lettersOf(held).includes(lettersOf(text)) &&
    held.replace(/\s/g, '').length >= text.replace(/\s/g, '').length;

// Call it before typing. Fields that the keys go on to, as boxes for single digits, are added to the
// set that it returns.
function expectText(id, index, element, text, appends) {
  const fields = new Set([element]);
  const held = () => [...fields].map(typedText).join('');
  // A field for tags turns its text into chips beside it.
  const beside = () => lettersOf((parentOf(parentOf(element)) ?? element).textContent + held());
  const before = {held: held(), beside: beside()};
  const fate = () => {
    const now = held();
    if (!text) return lettersOf(now) && !appends && !SET_BY_VALUE.has(element.type) ? 'lost' : '';
    if (holdsText(now, text) && !(appends && now === before.held)) return '';
    const isChip = /[,;\s]/.test(text) && beside() !== before.beside && beside().includes(lettersOf(text));
    if (isChip && lettersOf(now) !== lettersOf(text)) return '';
    if (!now.trim() || now === before.held) return 'lost';
    // An editor turns marks into formatting, and draws only the lines in view.
    return isEditor(element) || drawnBy.has(element) ? '' : 'changed';
  };
  expectEdit(id, index, {element, fate});
  return fields;
}

// For an option or a checkbox. `holds` says whether the choice still stands.
const expectChoice = (id, index, element, holds) =>
    expectEdit(id, index, {element, fate: () => holds() ? '' : 'undone'});
