// What one element is, what it is called and what it holds.
//
// All these files but listeners.js and logged.js run together in an isolated world: the page can
// neither see nor replace them, and nothing is written into its document.

// Longer than anything shown, so that secrets are scrubbed before the text is cut to size.
const LONGEST_TEXT = 600;

const {ELEMENT_NODE, TEXT_NODE} = Node;
const words = list => new Set(list.split(' '));
const ARIA_CONTROLS = words('button link checkbox radio switch tab menuitem menuitemcheckbox ' +
    'menuitemradio option treeitem combobox textbox searchbox slider spinbutton');
const TOGGLES = words('checkbox radio switch menuitemcheckbox menuitemradio');
const BUTTON_TYPES = words('submit button reset image');
const UNREAD_TAGS = words('script style noscript template select textarea datalist head desc');

// The driver finds closed shadow roots, which no script can reach.
const closedRoots = new WeakMap();
const rootOf = element => element.shadowRoot ?? closedRoots.get(element);
const parentOf = node => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;

const squeeze = text => !text ? '' :
    (/[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, ' ') : text).trim().slice(0, LONGEST_TEXT);
const hasWords = text => /[a-z0-9]/.test(text) || /[\p{L}\p{N}]/u.test(text);

function childrenOf(element, tag = element.localName) {
  if (tag === 'slot' && element.assignedNodes().length) {
    return element.assignedNodes();
  }
  if (tag === 'details' && !element.open) {
    return element.querySelectorAll(':scope > summary');
  }
  const children = [];  // Several times quicker than `childNodes`, which makes a live list.
  for (let child = (rootOf(element) ?? element).firstChild; child; child = child.nextSibling) {
    children.push(child);
  }
  return children;
}

const isLeaf = (element, tag) =>
    element.childElementCount === 0 && tag !== 'slot' && tag !== 'details' && !rootOf(element);

function isWithin(node, ancestor) {
  while (node && node !== ancestor) node = parentOf(node);
  return Boolean(node);
}

// The elements in `without` are left out.
function textOf(node, without = []) {
  if (node.nodeType === TEXT_NODE) return node.data;
  const tag = node.localName;
  if (!tag || UNREAD_TAGS.has(tag)) return '';
  if (tag === 'img') return ` ${node.alt} `;
  if (isLeaf(node, tag)) return node.textContent;
  let text = '';
  for (const child of childrenOf(node, tag)) {
    if (text.length > 8 * LONGEST_TEXT) break;
    if (child.nodeType !== ELEMENT_NODE) {
      text += textOf(child);
      continue;
    }
    if (without.includes(child)) continue;
    const {display} = getComputedStyle(child);
    if (display === 'none' && child.localName !== 'title') continue;
    const gap = display === 'inline' && child.localName !== 'br' ? '' : ' ';
    text += gap + (textOf(child, without) || (child.getAttribute('aria-label') ?? '')) + gap;
  }
  return text;
}

// The attribute is tested first because `isContentEditable` has to work out styles.
const isEditor = element =>
    (element.hasAttribute('contenteditable') || element.localName === 'body') &&
    element.isContentEditable && !element.parentElement?.isContentEditable;
const isNativeField = (element, tag = element.localName) =>
    tag === 'textarea' || tag === 'select' || (tag === 'input' && !BUTTON_TYPES.has(element.type));
const isFile = element => element.localName === 'input' && element.type === 'file';
const takesText = element => isEditor(element) ||
    (isNativeField(element) && element.localName !== 'select' && !isFile(element) &&
     !TOGGLES.has(element.type));

// The role that markup gives an element; empty when it is no control.
function roleOf(element, tag = element.localName) {
  if (tag === 'select') return 'select';
  if (tag === 'input' && BUTTON_TYPES.has(element.type)) return 'button';
  if (tag === 'input' && /^(checkbox|radio|file|password)$/.test(element.type)) return element.type;
  if (tag === 'input' && element.type === 'range') return 'slider';
  const stated = element.getAttribute('role')?.toLowerCase().split(' ')
      .find(role => ARIA_CONTROLS.has(role));
  if (stated) return stated;
  if (tag.includes('-') && accessible.get(element)?.role) return accessible.get(element).role;
  if (tag === 'button' || tag === 'summary') return 'button';
  if (tag === 'input' || tag === 'textarea' || isEditor(element)) return 'textbox';
  return tag === 'a' && element.hasAttribute('href') ? 'link' : '';
}

const textOfAll = nodes => nodes.length ? squeeze(nodes.map(node => textOf(node)).join(' ')) : '';

function statedLabel(element, labels) {
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const named = ids.map(id => element.getRootNode().getElementById(id)).filter(Boolean);
  return textOfAll(named) || squeeze(element.getAttribute('aria-label')) || textOfAll(labels);
}

const TEST_IDS = ['data-testid', 'data-test', 'data-cy'];
const attributeOf = (node, names) => names.map(name => node?.getAttribute(name)).find(Boolean);

// A name must not change when the pointer or the focus arrives.
const steadyName = name => squeeze(name?.replace(/ \S*(focus|hover|state-active)\S*/gi, '').slice(0, 80));

// For an icon or a bare field: the names its author gave it.
const authorsName = element => steadyName(
    attributeOf(element, [...TEST_IDS, 'name', 'id', 'class']) ??
    attributeOf(element.firstElementChild, ['class', 'src']) ?? attributeOf(element, ['href', 'src']));

// For an icon whose only text is a count, such as that of a cart: what it stands for.
function badgeName(element) {
  const place = /^[^#?:][^#?]*$/.test(element.getAttribute('href') ?? '') &&
      element.pathname?.split('/').findLast(Boolean);
  return steadyName(attributeOf(element, ['title', ...TEST_IDS]) || place || element.id ||
      element.querySelector('i[class], svg[class]')?.getAttribute('class') ||
      element.getAttribute('class'));
}

// The heading of the column in which a field has a cell to itself, if its row has several fields.
function headingAbove(field) {
  const cell = field.closest('td');
  const top = cell?.closest('table')?.rows[0];
  if (!top || top === cell.parentElement || hasWords(textOf(cell)) ||
      top.cells.length !== cell.parentElement.cells.length ||
      cell.parentElement.querySelectorAll('input:not([type=hidden]), select, textarea').length < 2) {
    return '';
  }
  const names = [...top.cells].map(one => one.localName === 'th' ? squeeze(textOf(one)) : '');
  const name = names[cell.cellIndex];
  return names.indexOf(name) === names.lastIndexOf(name) ? name : '';
}

// The name that markup alone gives. `beside` is the text next to a field that has no label of its
// own, and `parts` are the controls within a row.
function markupLabel({element, role, labels = [], beside, parts}) {
  const stated = statedLabel(element, labels);
  if (stated) return {label: stated};
  const tip = () =>
      squeeze(element.getAttribute('title') ?? element.getAttribute('data-tooltip-content'));
  if (isNativeField(element) || isEditor(element)) {
    const placeholder = squeeze(element.getAttribute('placeholder'));
    return {label: (beside?.inLabel && beside.text) || placeholder || tip() ||
        headingAbove(element) || beside?.text || authorsName(element) ||
        (drawnBy.has(element) ? authorsName(drawnBy.get(element)) : '')};
  }
  const text = element.localName === 'input' ?
      squeeze(element.alt || element.value || element.type) : squeeze(textOf(element, parts));
  if (hasWords(text)) return {label: role === 'pane' ? text.split(' ', 8).join(' ') : text};
  const said = tip() || beside?.text;
  return {label: squeeze(`${text} ${said || authorsName(element)}`), guessed: !said};
}

function labelOf(entry, {label, guessed} = markupLabel(entry)) {
  const name = (guessed || isCustom(entry.element)) && accessible.get(entry.element)?.name;
  if (name && hasWords(name)) return squeeze(name);
  return entry.badge ? `${entry.badge} (${label})` : label;
}

// From the hidden textarea of a code editor to the element that shows its text.
const drawnBy = new WeakMap();

// Without the line numbers, and the samples that an editor measures.
function drawnText(node) {
  if (node.nodeType !== ELEMENT_NODE) return node.textContent.replaceAll('\u200b', '');
  const {display, visibility} = getComputedStyle(node);
  if (display === 'none' || visibility !== 'visible' || UNREAD_TAGS.has(node.localName) ||
      node.matches('[class*=gutter]')) {
    return '';
  }
  const text = [...node.childNodes].map(drawnText).join('');
  return text && !display.startsWith('inline') && !text.endsWith('\n') ? `${text}\n` : text;
}

const typedText = field => drawnBy.has(field) ? drawnText(drawnBy.get(field)).trim() :
    isEditor(field) ? field.innerText : field.value;
const hiddenValues = new WeakSet();

// `tidy` is applied to text that was typed.
function valueOf(element, tidy = squeeze) {
  const tag = element.localName;
  if ((tag === 'a' || tag === 'button') && !element.hasAttribute('role')) return '';
  if (tag === 'select') {
    return squeeze([...element.selectedOptions].map(option => option.label).join(', '));
  }
  if (isFile(element)) return [...element.files].map(file => file.name).join(', ');
  if (!takesText(element)) {
    return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ??
        placeOnTrack(element);
  }
  const value = typedText(element);
  const secret = element.type === 'password' || hiddenValues.has(element) ||
      /cc-(number|csc)|one-time-code|password/.test(element.getAttribute('autocomplete') ?? '');
  return secret && value ? '(hidden)' : tidy(value);
}

// The handle of a slider that states no value still shows how far along it is.
function placeOnTrack(element) {
  if (!element.hasAttribute('tabindex')) return '';
  const place = element.style.left || element.style.bottom;
  return place.endsWith('%') ? `${Number(parseFloat(place).toFixed(1))}%` : '';
}

// The states that ARIA attributes give, or that a custom element keeps to itself.
function statedStates(element, tag, attributes) {
  const stated = tag.includes('-') ? {...accessible.get(element)} : {};
  for (const name of attributes) {
    if (name.startsWith('aria-')) stated[name.slice(5)] = element.getAttribute(name);
  }
  return stated;
}

function stateOf(element, role) {
  const tag = element.localName;
  const attributes = element.getAttributeNames();
  const aria = statedStates(element, tag, attributes);
  const state = [];
  if (TOGGLES.has(role)) {
    state.push((element.checked ?? aria.checked === 'true') ? 'checked' : 'unchecked');
  }
  if ((tag !== 'a' && element.matches(':disabled')) || aria.disabled === 'true') {
    state.push('disabled');
  }
  if (tag === 'textarea' || aria.multiline === 'true') state.push('multiline');
  if (role === 'select' && element.multiple) state.push('multiple');
  if (role === 'link' && attributes.includes('download')) state.push('download');
  if (element.readOnly) state.push('readonly');
  if (element.required) state.push('required');
  const rejected = tag !== 'button' && element.validity?.valid === false &&
      element.matches(':user-invalid');
  if (rejected || aria.invalid === 'true') state.push('invalid');
  const open = tag === 'summary' ? `${element.parentElement.open}` : aria.expanded;
  if (open) state.push(open === 'true' ? 'expanded' : 'collapsed');
  if (aria.selected === 'true') state.push('selected');
  if (aria.pressed === 'true') state.push('pressed');
  if (aria.busy === 'true') state.push('busy');
  const highlighted = attributes.includes('class') &&
      /(^| )(active|selected)( |$)/.test(element.className);
  if (highlighted || (aria.current ?? 'false') !== 'false') state.push('current');
  const order = aria.sort ?? element.parentElement?.getAttribute('aria-sort');
  if (order && /^(ascending|descending|other)$/.test(order)) state.push(`sorted ${order}`);
  return state;
}

const isSubmit = element => element.type === 'submit' || element.type === 'image';

// By form, the button that Enter in a field presses. It may stand outside its form.
function defaultButtons(root) {
  const buttons = new Map();
  for (const button of root.querySelectorAll('button, input')) {
    if (!isSubmit(button) || !button.form || buttons.has(button.form)) continue;
    buttons.set(button.form, {button, label: labelOf({element: button})});
  }
  return buttons;
}

// Where using this element would send its form, and the name of the button that does it. `buttons`
// keeps the default buttons of each root that has been searched.
function submissionOf(element, buttons) {
  const form = element.form;
  if (!(form instanceof HTMLFormElement) || !(isSubmit(element) || isNativeField(element))) {
    return {};
  }
  const root = element.getRootNode();
  if (!buttons.has(root)) buttons.set(root, defaultButtons(root));
  const {button, label} = isSubmit(element) ? {button: element} : buttons.get(root).get(form) ?? {};
  const address = button?.getAttribute('formaction') ?? form.getAttribute('action') ?? '';
  return {submits: label, action: URL.parse(address, document.baseURI)?.href ?? ''};
}
