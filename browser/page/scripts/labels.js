// What one element is, what it is called and what it holds.
//
// All these files but listeners.js run together in an isolated world: the page can neither see nor
// replace them, and nothing is written into its document.

// Longer than anything shown, so that secrets are scrubbed before the text is cut to size.
const LONGEST_TEXT = 600;

const words = list => new Set(list.split(' '));
const ARIA_CONTROLS = words('button link checkbox radio switch tab menuitem menuitemcheckbox ' +
    'menuitemradio option treeitem combobox textbox searchbox slider spinbutton');
const TOGGLES = words('checkbox radio switch menuitemcheckbox menuitemradio');
const BUTTON_TYPES = words('submit button reset image');
const UNREAD_TAGS = words('script style noscript template select textarea datalist head');

// The driver finds closed shadow roots, which no script can reach.
const closedRoots = new WeakMap();
const rootOf = element => element.shadowRoot ?? closedRoots.get(element);
const parentOf = node => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;

const squeeze = text => (text ?? '').replace(/\s+/g, ' ').trim().slice(0, LONGEST_TEXT);
const hasWords = text => /[\p{L}\p{N}]/u.test(text);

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

function isWithin(node, ancestor) {
  while (node && node !== ancestor) node = parentOf(node);
  return Boolean(node);
}

function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || UNREAD_TAGS.has(node.localName)) return '';
  if (node.localName === 'img') return ` ${node.alt} `;
  let text = '';
  for (const child of childrenOf(node)) {
    if (text.length > 8 * LONGEST_TEXT) break;
    if (child.nodeType !== Node.ELEMENT_NODE) {
      text += textOf(child);
      continue;
    }
    const {display} = getComputedStyle(child);
    if (display === 'none' && child.localName !== 'title') continue;
    const gap = display === 'inline' && child.localName !== 'br' ? '' : ' ';
    text += gap + (textOf(child) || (child.getAttribute('aria-label') ?? '')) + gap;
  }
  return text;
}

// The attribute is tested first because `isContentEditable` has to work out styles.
const isEditor = element =>
    (element.hasAttribute('contenteditable') || element === document.body) &&
    element.isContentEditable && !element.parentElement?.isContentEditable;
const isNativeField = element => element.localName === 'textarea' ||
    element.localName === 'select' ||
    (element.localName === 'input' && !BUTTON_TYPES.has(element.type));
const isFile = element => element.localName === 'input' && element.type === 'file';
const takesText = element => isEditor(element) ||
    (isNativeField(element) && element.localName !== 'select' && !isFile(element) &&
     !TOGGLES.has(element.type));

// The role that markup gives an element; empty when it is no control.
function roleOf(element) {
  const tag = element.localName;
  if (tag === 'select') return 'select';
  if (tag === 'input' && BUTTON_TYPES.has(element.type)) return 'button';
  if (tag === 'input' && /^(checkbox|radio|file|password)$/.test(element.type)) return element.type;
  if (tag === 'input' && element.type === 'range') return 'slider';
  const stated = element.getAttribute('role');
  if (ARIA_CONTROLS.has(stated)) return stated;
  if (tag === 'input' || tag === 'textarea' || isEditor(element)) return 'textbox';
  if (tag === 'button' || tag === 'summary') return 'button';
  return tag === 'a' && element.hasAttribute('href') ? 'link' : '';
}

function statedLabel(element, labels) {
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const named = ids.map(id => element.getRootNode().getElementById(id)).filter(Boolean);
  return squeeze(named.map(textOf).join(' ')) || squeeze(element.getAttribute('aria-label')) ||
      squeeze(labels.map(textOf).join(' '));
}

// For an icon or a bare field: the names its author gave it.
function authorsName(element) {
  const attribute = (node, names) => names.map(name => node?.getAttribute(name)).find(Boolean);
  const name =
      attribute(element, ['data-testid', 'data-test', 'data-cy', 'name', 'id', 'class']) ??
      attribute(element.firstElementChild, ['class', 'src']) ?? attribute(element, ['href', 'src']);
  return squeeze(name?.slice(0, 80));
}

// `beside` is the text next to a field that has no label of its own.
function labelOf(element, labels, beside) {
  const stated = statedLabel(element, labels);
  if (stated) return stated;
  const tip =
      squeeze(element.getAttribute('title') ?? element.getAttribute('data-tooltip-content'));
  if (isNativeField(element) || isEditor(element)) {
    const placeholder = squeeze(element.getAttribute('placeholder'));
    return (beside?.inLabel && beside.text) || placeholder || tip || beside?.text ||
        authorsName(element);
  }
  const text = element.localName === 'input' ?
      squeeze(element.alt || element.value || element.type) : squeeze(textOf(element));
  return hasWords(text) ? text : squeeze(`${text} ${tip || beside?.text || authorsName(element)}`);
}

const hiddenValues = new WeakSet();

function valueOf(element) {
  if (element.localName === 'select') {
    return squeeze([...element.selectedOptions].map(option => option.label).join(', '));
  }
  if (isFile(element)) return [...element.files].map(file => file.name).join(', ');
  if (!takesText(element)) {
    return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? '';
  }
  const value = isEditor(element) ? element.innerText : element.value;
  const secret = element.type === 'password' || hiddenValues.has(element) ||
      /cc-(number|csc)|one-time-code|password/.test(element.getAttribute('autocomplete') ?? '');
  return secret && value ? '(hidden)' : squeeze(value);
}

function stateOf(element, role) {
  const attributes = element.getAttributeNames();
  const aria = name =>
      attributes.includes(`aria-${name}`) ? element.getAttribute(`aria-${name}`) : null;
  const state = [];
  if (TOGGLES.has(role)) {
    state.push((element.checked ?? aria('checked') === 'true') ? 'checked' : 'unchecked');
  }
  if (element.matches(':disabled') || aria('disabled') === 'true') state.push('disabled');
  if (element.readOnly) state.push('readonly');
  if (element.required) state.push('required');
  const rejected = element.validity?.valid === false && element.matches(':user-invalid');
  if (rejected || aria('invalid') === 'true') state.push('invalid');
  const open = element.localName === 'summary' ? `${element.parentElement.open}` : aria('expanded');
  if (open) state.push(open === 'true' ? 'expanded' : 'collapsed');
  for (const name of ['selected', 'pressed', 'busy']) {
    if (aria(name) === 'true') state.push(name);
  }
  const highlighted = /(^| )(active|selected)( |$)/.test(element.className);
  if (highlighted || (aria('current') ?? 'false') !== 'false') state.push('current');
  const order = aria('sort') ?? element.parentElement?.getAttribute('aria-sort');
  if (/^(ascending|descending|other)$/.test(order)) state.push(`sorted ${order}`);
  return state;
}

const isSubmit = element => element.type === 'submit' || element.type === 'image';

// By form, the button that Enter in a field presses. It may stand outside its form.
function defaultButtons(root) {
  const buttons = new Map();
  for (const button of root.querySelectorAll('button, input')) {
    if (!isSubmit(button) || !button.form || buttons.has(button.form)) continue;
    buttons.set(button.form, {button, label: labelOf(button, [])});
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
