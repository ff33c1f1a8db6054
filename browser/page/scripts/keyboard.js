// Typing, selecting text and picking options. The keys of a text are sent from here and not by the
// driver: its keys go wherever the focus is by then, which may be a frame from another origin.

const SET_BY_VALUE = words('date time datetime-local month week color range');
const MOST_KEYS = 200;  // A longer text, or one of several lines, goes in as if it were pasted.
const PUNCTUATION = [
  [' ', 'Space', 32], [';:', 'Semicolon', 186], ['=+', 'Equal', 187], [',<', 'Comma', 188],
  ['-_', 'Minus', 189], ['.>', 'Period', 190], ['/?', 'Slash', 191], ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219], ['\\|', 'Backslash', 220], [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
  ...[...')!@#$%^&*('].map((sign, digit) => [`${digit}${sign}`, `Digit${digit}`, 48 + digit]),
];

const filledFields = new Set();
addEventListener('submit', () => filledFields.clear(), true);

const hasUnsentForm = () =>
    [...filledFields].some(field => field.form && field.checkVisibility() && field.value);

function focusedElement() {
  let element = document.activeElement;
  while (element && rootOf(element)?.activeElement) element = rootOf(element).activeElement;
  return element;
}

function takeFocus(id, index) {
  const entry = entryAt(id, index);
  if (!entry) return {stale: true};
  const {element} = entry;
  element.focus();
  if (!entryAt(id, index)) return {stale: true};
  if (isWithin(element.getRootNode().activeElement, element)) return {};
  const cover = findSpot(entry).cover ?? document.querySelector('dialog:modal');
  return cover ? {covered: describeCover(cover)} : {refused: 'it does not take the keyboard'};
}

// Calls `use` with the element as soon as that has the focus, with no time for it to move on.
async function withFocus(id, index, use) {
  let focused = takeFocus(id, index);
  if (focused.covered && !(await locate(id, index)).covered) focused = takeFocus(id, index);
  return Object.keys(focused).length ? focused : use(table.entries[index].element);
}

const focusOn = (id, index) => withFocus(id, index, () => ({}));

function announceEdit(element) {
  element.dispatchEvent(new Event('input', {bubbles: true, composed: true}));
  element.dispatchEvent(new Event('change', {bubbles: true}));
}

// The key that types a character on a US keyboard.
function keyFor(key) {
  const capital = key.toUpperCase();
  if (/^[a-z]$/i.test(key)) {
    return {key, code: `Key${capital}`, keyCode: capital.charCodeAt(0), shiftKey: key === capital};
  }
  const [signs = '', code = '', keyCode = 0] = PUNCTUATION.find(([one]) => one.includes(key)) ?? [];
  return {key, code, keyCode, shiftKey: signs[1] === key};
}

// `act` is what the key does unless the page takes it over.
function strike(element, key, act) {
  const options = {bubbles: true, cancelable: true, composed: true, view: window};
  const send = (type, more) =>
      element.dispatchEvent(new KeyboardEvent(type, {...options, ...key, ...more}));
  const code = key.key.codePointAt(0);
  const types = [...key.key].length === 1 && !key.ctrlKey && !key.metaKey;
  const edit = {...options, inputType: 'insertText', data: key.key};
  if (send('keydown') && (!types || (send('keypress', {keyCode: code, charCode: code}) &&
                                     element.dispatchEvent(new InputEvent('beforeinput', edit))))) {
    act();
  }
  send('keyup');
}

// Selects all that a field holds, or puts the caret at its end.
function placeCaret(element, atEnd) {
  if (drawnBy.has(element)) {
    const mac = navigator.platform.startsWith('Mac');
    const end = mac ? {key: 'ArrowDown', keyCode: 40} : {key: 'End', keyCode: 35};
    strike(element, {...atEnd ? end : keyFor('a'), ctrlKey: !mac, metaKey: mac}, () => {});
    return;
  }
  if (isEditor(element)) getSelection().selectAllChildren(element);
  else element.select();
  if (atEnd) getSelection().modify('move', 'forward', 'documentboundary');
}

// A form with a box for each digit moves the focus on, and the keys follow it. False when the focus
// has gone to something that takes no text.
function typeKeys(element, text, secret, fields) {
  const write = (field, characters) => {
    if (focusedElement() !== field) return;
    document.execCommand(characters ? 'insertText' : 'delete', false, characters);
  };
  const keys = [...text];
  if (keys.length > MOST_KEYS || /[\n\r\t]/.test(text)) {
    write(element, keys.splice(0, keys.length - (/\s$/.test(text) ? 0 : 1)).join(''));
  }
  if (!text) strike(element, {key: 'Delete', code: 'Delete', keyCode: 46}, () => write(element, ''));
  return keys.every(key => {
    const field = focusedElement();
    if (!field || !takesText(field) || field.form !== element.form) return false;
    if (secret) hiddenValues.add(field);
    fields.add(field);
    strike(field, keyFor(key), () => write(field, key));
    return true;
  });
}

const typeInto = (id, index, text, secret, appends) => withFocus(id, index, element => {
  if (secret) hiddenValues.add(element);
  filledFields.add(element);
  const fields = expectText(id, index, element, text, appends);
  if (SET_BY_VALUE.has(element.type)) {
    element.value = text;
    announceEdit(element);
  } else {
    placeCaret(element, appends);
    if (appends && !text) return {};
    // Rich editors ignore a script's edits, so the driver types into those.
    if (isEditor(element) && !secret) return {needsKeys: true};
    if (!typeKeys(element, text, secret, fields)) return {refused: 'the field lost the focus part way'};
  }
  const rejected = text && !valueOf(element) && !/^(text|textarea)$/.test(element.type) &&
      focusedElement() === element;
  return rejected ? {refused: `the ${element.type} field does not accept that value`} : {};
});

// The first place in `source` that has the words of `text`, however they are spaced.
function placeOf(text, source) {
  const pattern = text.trim().split(/\s+/).map(word => word.replace(/[^\p{L}\p{N}]/gu,
      sign => `\\u{${sign.codePointAt(0).toString(16)}}`)).join('\\s*');
  const match = new RegExp(pattern, 'u').exec(source) ?? new RegExp(pattern, 'iu').exec(source);
  return match && [match.index, match.index + match[0].length];
}

const NO_SUCH_TEXT = {refused: 'that text is not there'};

function selectWithin(root, text) {
  const nodes = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (walker.currentNode.parentElement.checkVisibility()) nodes.push(walker.currentNode);
  }
  const source = nodes.map(node => node.data).join('');
  const place = text ? placeOf(text, source) : [0, source.length];
  if (!place || !source) return NO_SUCH_TEXT;
  const boundary = (offset, isEnd) => {
    let at = 0;
    for (; offset > nodes[at].length - (isEnd ? 0 : 1); at++) offset -= nodes[at].length;
    return [nodes[at], offset];
  };
  getSelection().setBaseAndExtent(...boundary(place[0], false), ...boundary(place[1], true));
  return {};
}

// Selects `text`, or with none everything, in an entry. An index below 0 stands for the page.
function selectText(id, index, text) {
  if (index < 0) return selectWithin(document.body, text);
  const entry = entryAt(id, index);
  if (!entry) return {stale: true};
  if (!takesText(entry.element)) return selectWithin(entry.element, text);
  return withFocus(id, index, element => {
    if (text && isEditor(element)) return selectWithin(element, text);
    if (text && (drawnBy.has(element) || element.selectionStart === null ||
                 valueOf(element) === '(hidden)')) {
      return {refused: 'only all of this field can be selected'};
    }
    const place = text && placeOf(text, element.value);
    if (place) element.setSelectionRange(...place);
    if (!text) placeCaret(element, false);
    return text && !place ? NO_SUCH_TEXT : {};
  });
}

function listOptions(id, index) {
  const entry = entryAt(id, index);
  if (!entry) return {stale: true};
  const options = optionsOf(entry.element);
  return {options: options.map(({label, value}) => ({label: squeeze(label), value}))};
}

// `wanted` holds the position and the label of each option.
async function selectOptions(id, index, wanted, appends) {
  const focused = await focusOn(id, index);
  if (focused.stale || focused.covered) return focused;
  const {element} = table.entries[index];
  const options = optionsOf(element);
  if (wanted.some(([position, label]) => squeeze(options[position]?.label) !== label)) {
    return {stale: true};
  }
  if (element.multiple && !appends) element.selectedIndex = -1;
  for (const [position] of wanted) options[position].selected = true;
  expectChoice(id, index, element, () => wanted.every(([position]) => options[position].selected));
  announceEdit(element);
  return {};
}

const elementAt = (id, index) => entryAt(id, index)?.element;
