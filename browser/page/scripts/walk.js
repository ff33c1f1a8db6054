// One pass over what is rendered, through shadow roots. It yields a tree of boxes, the text as
// lines, and the same text as pieces that know which control they belong to.

let listeners = new Map();

function hearListeners() {
  listeners = new Map();
  addEventListener('jev-autopilot-listens', noteListener, true);
}

function noteListener(event) {
  event.stopImmediatePropagation();
  listeners.set(event.composedPath()[0], String(event.detail));
}

let hoverSelectors = {sheets: -1, list: []};

// Selectors of the elements that a style sheet makes reveal something under the pointer.
function findHoverSelectors() {
  if (hoverSelectors.sheets === document.styleSheets.length) return hoverSelectors.list;
  const found = new Set();
  const read = rules => {
    for (const rule of rules) {
      if (!rule.selectorText) read(rule.cssRules ?? []);
      if (!rule.selectorText?.includes(':hover')) continue;
      if (!rule.style.display && !rule.style.visibility) continue;
      for (const selector of rule.selectorText.split(',')) {
        const subject = /^([^()]+):hover\s*[\s>+~]\s*\S/.exec(selector)?.[1];
        if (subject && CSS.supports(`selector(${subject})`)) found.add(subject);
      }
    }
  };
  for (const sheet of document.styleSheets) {
    try {
      read(sheet.cssRules);
    } catch {
      continue;  // A sheet from another origin cannot be read.
    }
  }
  hoverSelectors = {sheets: document.styleSheets.length, list: [...found]};
  return hoverSelectors.list;
}

const isInView = (area, view = window) =>
    area.top < view.innerHeight && area.bottom > 0 && area.right > 0 && area.left < view.innerWidth;
const isParked = (area, view) => area.right + view.scrollX < -700;  // A way to hide things.
const areaOf = box => box.area ??= box.element.getBoundingClientRect();

const isVerbatim = box => /^(preserve|break-spaces)$/.test(box.style.whiteSpaceCollapse);

// White space between the cells of a table or the items of a flex box is never drawn.
const drawsBlanks = box => !/flex|grid|table$|table-row|-group/.test(box.style.display);

const ANNOUNCING_ROLES = words('alert status dialog alertdialog');
const HEADING_TAGS = words('h1 h2 h3 h4 h5 h6 legend caption');
const OPAQUE_TAGS = words('select textarea iframe');
const CELL_ROLES = words('cell gridcell columnheader rowheader');
const SLIVER = 4;  // Pixels. Nothing this narrow is meant to be seen.
const examinedHosts = new WeakSet();

// For `read`: where a link leads, and what a field holds. The driver takes the marks off a value
// once it has seen, by the field's name, that it is no secret.
function annotationOf({element, role, shown}) {
  if (!shown) return '';
  if (role === 'link') {
    const leads = /^(?!#|javascript:)./.test(element.getAttribute('href') ?? '');
    return leads && typeof element.href === 'string' ? ` <${element.href}>` : '';
  }
  if (TOGGLES.has(role)) return stateOf(element, role).includes('checked') ? ' [x] ' : ' [ ] ';
  const value = role && !isEditor(element) ? valueOf(element, text => text) : '';
  return value && ` \x01${element.name ?? ''}\x02${value}\x03 `;
}

// One line may mix white space that collapses with white space that is drawn as written. The second
// kind is swapped for these characters until the line has been tidied.
const BLANKS = ' \t\n';
const KEPT_BLANKS = '\ufdd0\ufdd1\ufdd2';
const swapBlanks = (text, pattern, from, to) => text.replace(pattern, one => to[from.indexOf(one)]);

// Tabs at the start stand for empty cells, and several no-break spaces for an indentation.
function tidyLine(text) {
  if (!/[^\S ]| {2}|[\ufdd0-\ufdd2]/.test(text)) return text.trim();
  const tidy = text.replace(/[ \n\r]+/g, ' ').replace(/ ?\t ?/g, '\t').replace(/^ ?(\xa0(?!\xa0))?/, '');
  return swapBlanks(tidy, /[\ufdd0-\ufdd2]/g, KEPT_BLANKS, BLANKS).trimEnd();
}

// Whether a cell holds data, and so stays on its row's line, or lays out a part of the page.
const LONGEST_DATA_CELL = 1000;
const holdsData = cell => Boolean(cell.previousElementSibling ?? cell.nextElementSibling) &&
    cell.textContent.length <= LONGEST_DATA_CELL &&
    !(cell.firstElementChild && cell.querySelector('table, pre, fieldset, h1, h2, h3'));

const overflows = element => element.scrollHeight > element.clientHeight + 1 ||
    element.scrollWidth > element.clientWidth + 1;

class Walk {
  lines = [];
  pieces = [];
  fields = [];         // The boxes of fields and checkboxes.
  panes = [];          // Elements that scroll.
  labels = new Map();  // From a control to its label elements.
  hosts = [];          // Elements that may hide a closed shadow root.
  view = {innerWidth, innerHeight, scrollX};  // Each reading of these checks the layout.
  #line = null;
  #piece = null;
  #emptyCells = 0;     // At the start of the row that is being read.
  #annotated;

  constructor(id, annotated) {
    this.id = id;
    this.#annotated = annotated;
    this.root = this.#visit(document.body ?? document.documentElement, null);
    this.#endLine();
    for (const piece of this.pieces) piece.text = squeeze(piece.text);
  }

  #endLine() {
    const line = this.#line;
    if (line && !line.parked) {
      line.text = tidyLine(line.text);
      this.lines.push(line);
    }
    this.#line = this.#piece = null;
    this.#emptyCells = 0;
  }

  #endBlock({parent}) {
    if (!parent?.inRow) return this.#endLine();
    if (this.#line) this.#line.text += ' ';
    this.#piece = null;
  }

  #addToLine(text, box) {
    if (!this.#line) {
      const {heading, announced} = box;
      const seen = isInView(areaOf(box), this.view);
      this.#line = {text: '\t'.repeat(this.#emptyCells), heading, announced, seen, boxes: [],
                    parked: !announced && isParked(areaOf(box), this.view)};
    }
    this.#line.text += text;
    this.#line.boxes.push(box);
  }

  #addPicture(box) {
    const {element} = box;
    const text = squeeze(element.getAttribute('aria-label') ?? element.getAttribute('alt'));
    if (!text || !box.shown) return;
    this.#addToLine(` ${text} `, box);
    this.pieces.push({text, nodes: [element], owner: box.owner, heading: false, inLabel: false,
                      picture: true, line: this.lines.length});
    this.#piece = null;
  }

  #addText(node, box) {
    const {data} = node;
    const blank = !/\S/.test(data);
    const kept = /[\t\n]|^ | {2}/.test(data) && isVerbatim(box) && (!blank || drawsBlanks(box));
    if (blank && !kept && !this.#line && !data.startsWith('\xa0\xa0')) return;
    const text = kept || !data.includes('\t') ? data : data.replaceAll('\t', ' ');
    this.#addToLine(kept ? swapBlanks(text, box.inRow ? /[ \t]/g : /[ \t\n]/g, BLANKS, KEPT_BLANKS) :
                           text, box);
    if (this.#piece?.owner === box.owner) {
      this.#piece.text += text;
      this.#piece.nodes.push(node);
    } else if (!blank) {
      this.#piece = {text, nodes: [node], owner: box.owner, heading: box.heading,
                     inLabel: box.inLabel, picture: false, line: this.lines.length};
      this.pieces.push(this.#piece);
    }
  }

  #isRendered(element, style, display, overflow) {
    if (display === 'none') return false;
    if (display === 'contents' || display === 'inline') return true;
    const mayFold = overflow.endsWith('hidden') || style.contentVisibility === 'hidden';
    if (!mayFold || element.clientHeight > 0 || element === document.body) return true;
    if (style.contentVisibility === 'hidden') return false;
    return element.scrollHeight === 0 ||
        (element.clientWidth <= SLIVER && Boolean(element.querySelector('textarea')));
  }

  #noteHost(element, tag) {
    const suspect = tag.includes('-') ? element.matches(':defined') :
        tag === 'div' && !element.firstChild && element.offsetHeight > 15 &&
            element.offsetWidth > 40;
    if (suspect && !rootOf(element) && !examinedHosts.has(element)) this.hosts.push(element);
  }

  #visit(element, parent) {
    const tag = element.localName;
    if (UNREAD_TAGS.has(tag) && !isNativeField(element)) return null;
    const style = getComputedStyle(element);
    const {display} = style;
    const overflow = display === 'inline' || display === 'none' ? '' : style.overflow;
    if (!this.#isRendered(element, style, display, overflow) && !isFile(element)) return null;
    const role = roleOf(element, tag);
    const plain = !element.hasAttributes();
    const stated = plain ? null : element.getAttribute('role');
    const isCell = tag === 'td' || tag === 'th' || CELL_ROLES.has(stated);
    // Every field is here from the start, since boxes of one shape are much quicker to read.
    const box = {
      element, tag, style, parent, role, children: [], depth: (parent?.depth ?? 0) + 1,
      shown: style.visibility === 'visible',
      inert: parent?.inert || (!plain && element.inert === true),
      pointer: !role && !parent?.owner && /pointer|grab|move/.test(style.cursor),
      heading: parent?.heading || HEADING_TAGS.has(tag),
      announced: parent?.announced || tag === 'output' || tag === 'dialog' ||
          (!plain && (ANNOUNCING_ROLES.has(stated) || element.hasAttribute('aria-live'))),
      inLabel: parent?.inLabel || tag === 'label',
      cell: !isCell ? '' : stated === 'columnheader' || tag === 'th' ? 'columnheader' : 'gridcell',
      pane: (overflow.includes('auto') || overflow.includes('scroll')) &&
          element !== document.scrollingElement && overflows(element),
      scroller: parent?.pane ? parent : parent?.scroller ?? null,
      tile: !role && display.startsWith('inline-'),
      inRow: parent?.inRow ?? false,
      owner: null, area: null, start: 0, end: 0, firstField: 0, endField: 0,
      repeated: false, offered: false, served: '', sides: null,
    };
    const labelled = tag === 'label' ? element.control : null;
    if (labelled) this.labels.set(labelled, [...this.labels.get(labelled) ?? [], element]);
    box.owner = box.role ? element : labelled ?? parent?.owner ?? null;
    this.#noteHost(element, tag);

    if (box.pane) this.panes.push(element);
    this.#visitContent(box, display, stated);
    return box;
  }

  // Text is cut into lines at blocks, into columns at cells, and into pieces at anything that may
  // be a control.
  #visitContent(box, display, stated) {
    const {element, tag, role, parent} = box;
    const cell = display === 'table-cell' || CELL_ROLES.has(stated);
    const block = tag === 'br' || (!cell && display !== 'contents' &&
        !display.startsWith('inline') && !display.startsWith('ruby'));
    if (block) this.#endBlock(box);
    if (cell) box.inRow = holdsData(element);
    if (cell && !this.#line && box.inRow && parent?.children.at(-1)?.inRow) this.#emptyCells++;
    if (this.#line && (cell || (box.tile && element.firstChild && parent?.children.at(-1)?.tile))) {
      this.#line.text += '\t';
    } else if (this.#line && (tag === 'li' || box.tile || (role && tag !== 'a'))) {
      this.#line.text += ' ';
    }
    const apart = cell || box.tile || listeners.has(element) || (box.pointer && !parent?.pointer);
    if (apart || role || tag === 'label') this.#piece = null;
    box.start = this.pieces.length;
    box.firstField = this.fields.length;
    if (role && (isNativeField(element, tag) || TOGGLES.has(role))) this.fields.push(box);
    if (tag === 'img' || tag === 'svg' || stated === 'img') this.#addPicture(box);
    for (const child of OPAQUE_TAGS.has(tag) ? [] : childrenOf(element, tag)) {
      const {nodeType} = child;
      if (nodeType === TEXT_NODE && box.shown) this.#addText(child, box);
      const inner = nodeType === ELEMENT_NODE && this.#visit(child, box);
      if (inner) box.children.push(inner);
    }
    box.end = this.pieces.length;
    box.endField = this.fields.length;
    const annotation = this.#annotated && annotationOf(box);
    if (annotation) this.#addToLine(annotation, parent ?? box);
    if (apart) this.#piece = null;
    if (box.tile && this.#line) this.#line.text += ' ';
    if (block) this.#endBlock(box);
  }
}
