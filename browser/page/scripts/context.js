// What tells one control from its neighbours: its label, and its row, card or group.

const MOST_PIECES_IN_ITEM = 40;
const FEW_PIECES = 6;
const MOST_LABEL_SEARCHES = 50;
const STATED_ITEM = 'li, tr, article, [role=row], [role=listitem]';
const ITEM = `${STATED_ITEM}, [class*=card], [class*=product]`;
const PRICE = /^\P{N}{0,8}(\p{Sc} ?\d|\d[\d., ]*(\p{Sc}|(USD|EUR|GBP|CHF|kr)\b))|^[\d,]+\.\d\d$/u;
const ROW_NUMBER = /^#?\d{1,2}\.?$/;
const COUNT = /^[^\p{L}\p{N}]{0,3}\d{1,3}\+?\)?$/u;
const MOST_BADGES = 8;  // More are the keys of a calculator, each with a name of its own.
const LANDMARK = 'nav, body > header, body > footer';
const GROUP = 'fieldset, [role=group], [role=radiogroup]';

function depthInCommon(one, other) {
  while (one !== other) {
    if (one.depth > other.depth) one = one.parent;
    else other = other.parent;
  }
  return one.depth;
}

const isSmall = box => box.end - box.start <= MOST_PIECES_IN_ITEM && Boolean(box.parent);
const isLinkText = ({owner}) => Boolean(owner) && roleOf(owner) === 'link';

// Those of `pieces` that may say where a control belongs.
function tellingPieces(pieces, {label, role}, isItem, walk) {
  const tells = ({owner, text, heading}) => !owner || heading ||
      (isItem && /^(link|)$/.test(roleOf(owner)) && !walk.commonLabels.has(text)) ||
      (isItem && TOGGLES.has(owner.type) && !TOGGLES.has(role));
  return pieces.filter(piece => hasWords(piece.text) && !label.includes(piece.text) && tells(piece));
}

// The largest box round a control that holds none of its namesakes.
function cardOf(entry) {
  let card = entry.box;
  while (card.parent?.depth > entry.forkDepth && isSmall(card.parent) &&
         (card === entry.box || !card.element.matches(STATED_ITEM))) {
    card = card.parent;
  }
  return card;
}

function piecesOfCard(entry, walk) {
  const {start, end} = cardOf(entry);
  return entry.cardPieces ??= tellingPieces(walk.pieces.slice(start, end), entry, true, walk);
}

// The text nearest to a button is often a price or a remark. The title is elsewhere on its card.
function titleOfCard(entry, nearest, level, walk) {
  const {namesakes} = entry;
  const isOnAll = ({text}) =>
      namesakes.every(other => piecesOfCard(other, walk).some(piece => piece.text === text));
  const isWeak = piece => PRICE.test(piece.text) || ROW_NUMBER.test(piece.text) ||
      (namesakes.shared[piece.text] ??= isOnAll(piece));
  const card = cardOf(entry);
  if (card.depth > level.depth || (!isWeak(nearest) && (card === level || !card.repeated))) {
    return null;
  }
  const strong = piecesOfCard(entry, walk).filter(piece => !isWeak(piece));
  const written = strong.filter(piece => !piece.picture);
  return written.find(piece => piece.heading) ?? written.find(isLinkText) ??
      written.find(({nodes}) => /title|name/i.test(nodes[0].parentElement?.className)) ??
      written[0] ?? strong[0];
}

const titleFirst = (title, pieces) =>
    [title, ...pieces.filter(piece => piece.text !== title.text)];

// Products may follow one another with no box round each. What leads up to a control is then its card.
function contextInFlatList(entry, walk) {
  const {namesakes} = entry;
  const runOf = ({box}, index) => walk.pieces.slice(
      Math.max(namesakes[index - 1]?.box.end ?? 0, box.start - FEW_PIECES), box.start);
  namesakes.runs ??= new Map(namesakes.map(
      (one, index) => [one, tellingPieces(runOf(one, index), one, true, walk)]));
  namesakes.inEveryRun ??= Object.create(null);
  const runs = namesakes.allRuns ??= [...namesakes.runs.values()];
  const isOwn = ({text}) => !(namesakes.inEveryRun[text] ??=
      runs.every(run => run.some(piece => piece.text === text)));
  const isHeading = piece => piece.heading && isOwn(piece);
  namesakes.headed ??= runs.every(run => run.some(isHeading));
  const run = namesakes.runs.get(entry);
  const title = namesakes.headed ? run.findLast(isHeading) : PRICE.test(run.at(-1)?.text) &&
      run.findLast(piece => !PRICE.test(piece.text) && isOwn(piece));
  return title ? run.slice(run.indexOf(title)) : null;
}

// The heading over a list of links, such as one filter of several. A link is in such a list when
// nothing but other links stands between it and the heading.
function headingOfList({box}, walk) {
  const isOfList = piece => isLinkText(piece) && !piece.heading;
  let list = box.parent;
  for (let level = 0; list?.parent && level <= MOST_WRAPPERS; list = list.parent, level++) {
    if (list.end - list.start > MOST_PIECES_IN_ITEM * MOST_WRAPPERS) break;
    const before = walk.pieces.slice(Math.max(list.start - 1, 0), box.start);
    const title = before.findLast(piece => hasWords(piece.text) && !isOfList(piece));
    if (!title) continue;
    return title.heading || title.nodes[0].parentElement?.closest('summary, dt') ? title : null;
  }
  return null;
}

// The pieces of text that say which row, card or group a control belongs to, its title first. A
// control with namesakes takes the nearest text there is; any other only that of a true item.
function contextOf(entry, walk) {
  const {element, role, label, box, namesakes} = entry;
  const replaced = (role === 'combobox' || drawnBy.has(element)) && fieldReplacedBy(box, walk);
  if (replaced) return [{text: replaced, nodes: []}];
  const isField = isNativeField(element) && !TOGGLES.has(role);
  const isRow = box.served || (box.repeated && entry.parts?.length > 0);
  const isAlone = () => {
    const item = element.closest('li, dd');
    return item ? squeeze(textOf(item)) === label : Boolean(element.closest('details'));
  };
  const heading = role === 'link' && walk.repeatedLinks.has(label) && isAlone() &&
      headingOfList(entry, walk);
  if (heading) return [heading];
  if (!namesakes && (isField || isRow || role === 'link' || role === 'pane')) return [];
  const bare = namesakes && !isField && !TOGGLES.has(role) && cardOf(entry).start === box.start &&
      cardOf(entry).end === box.end && !cardOf(entry).element.closest(ITEM);
  const flat = bare && contextInFlatList(entry, walk);
  if (flat) return flat;
  const isTitledOtherwise = ({start, end}) => {
    const first = walk.pieces.slice(start, end).find(piece => !piece.picture);
    return first && (first.heading || isLinkText(first)) && !label.includes(first.text);
  };
  let priced = [];
  let outer = box.parent;
  for (let level = 0; outer && level < 8; outer = outer.parent, level++) {
    const small = isSmall(outer);
    if (!namesakes && !small) break;
    if (outer.element.matches(LANDMARK) && !outer.element.closest(ITEM)) {
      const name = statedLabel(outer.element, []) || outer.element.localName;
      return namesakes ? [{text: name, nodes: []}] : [];
    }
    const grouped = TOGGLES.has(role) && outer.element.matches(GROUP);
    const isItem = (outer.repeated &&
        (namesakes ? outer.depth <= entry.forkDepth + 2 : isTitledOtherwise(outer))) ||
        outer.element.matches(ITEM) || (outer.offered && !box.role);
    if (!namesakes && !grouped && !isItem) continue;
    const from = small || grouped ? outer.start : Math.max(outer.start, box.start - 1);
    const whole = grouped || (small && (isItem || outer.end - outer.start <= FEW_PIECES));
    const to = whole ? Math.min(outer.end, from + MOST_PIECES_IN_ITEM) : box.start;
    const pieces = tellingPieces(walk.pieces.slice(from, to), entry, isItem, walk);
    const title = pieces.find(piece => piece.heading) ?? pieces.find(piece => !piece.picture) ??
        pieces[0];
    if (!title) continue;
    if (grouped) return [title];
    const better = namesakes && !title.heading && titleOfCard(entry, title, outer, walk);
    if (better) return titleFirst(better, piecesOfCard(entry, walk));
    if (namesakes || !PRICE.test(title.text)) return titleFirst(title, pieces);
    priced = titleFirst(pieces.find(piece => !PRICE.test(piece.text)) ?? title, pieces);
    if (priced[0] !== title || outer.element.matches(STATED_ITEM)) break;
  }
  return priced;
}

// The label of the hidden field that a widget stands in for, which comes just before the widget.
function fieldReplacedBy(box, walk) {
  for (let outer = box, level = 0; outer && level < MOST_WRAPPERS; outer = outer.parent, level++) {
    const field = outer.element.previousElementSibling;
    if (field?.matches('select, textarea') && field.offsetWidth <= SLIVER) {
      return statedLabel(field, walk.labels.get(field) ?? []);
    }
  }
  return '';
}

function labelEntries(entries, walk) {
  let searches = 0;
  for (const entry of entries) {
    const {element, role, box} = entry;
    // `element.labels` finds hidden ones too, but searches the whole document each time.
    entry.labels = walk.labels.get(element) ??
        (isNativeField(element) && element.id && searches++ < MOST_LABEL_SEARCHES ?
             [...element.labels] : []);
    const bare = (isNativeField(element) || TOGGLES.has(role)) && !entry.labels.length;
    entry.beside = bare ? textBeside(box, walk) : null;
    const written = markupLabel(entry);
    if (written.guessed && box.role) doubtName(element);
    if (box.role) doubtRole(element, walk.id);
    entry.label = labelOf(entry, written);
    if (!entry.label.includes(entry.beside?.text)) entry.beside = null;
    if (role === 'clickable' && box.end === box.start + 1 && !entry.parts.length) {
      walk.pieces[box.start].owner ??= element;
    }
  }
  nameBadges(entries);
}

// A number names a page, a day or a key, and those come in sets. One on an icon only counts things.
function nameBadges(entries) {
  const numbered = entries.filter(({label, element}) => COUNT.test(label) && !isNativeField(element));
  const kindOf = ({element}) => badgeName(element).split(' ')[0].replace(/\d/g, '');
  const lone = [...Map.groupBy(numbered, kindOf)]
      .filter(([kind, alike]) => hasWords(kind) && alike.length === 1).map(([, [entry]]) => entry);
  const isOwnText = node => node.nodeType === TEXT_NODE && hasWords(node.data);
  for (const entry of lone.length > MOST_BADGES ? [] : lone) {
    const {element} = entry;
    if (!element.querySelector('i, svg, img') && [...element.childNodes].some(isOwnText)) continue;
    entry.badge = badgeName(element);
    entry.label = labelOf(entry);
  }
}

// Groups the entries that share role and label with one that does something else.
function findNamesakes(entries, walk) {
  const aimOf = ({element}) => /^(?!#|javascript:)./.test(element.getAttribute('href') ?? '') ?
      element.href : element;
  walk.commonLabels = new Set();
  walk.repeatedLinks = new Set();
  for (const alike of Map.groupBy(entries, ({role, label}) => `${role} ${label}`).values()) {
    if (alike.length > 1 && alike[0].role === 'link') walk.repeatedLinks.add(alike[0].label);
    if (alike.length === 1 || new Set(alike.map(aimOf)).size === 1) continue;
    if (alike[0].role !== 'gridcell') walk.commonLabels.add(alike[0].label);
    alike.shared = Object.create(null);  // By text, whether it is on the card of each of them.
    alike.forEach((entry, index) => {
      const depthWith = other => other ? depthInCommon(entry.box, other.box) : 0;
      entry.namesakes = alike;
      entry.forkDepth = Math.max(depthWith(alike[index - 1]), depthWith(alike[index + 1]));
    });
  }
}

// Whether a control is the title beside a checkbox, as in a list of things to do. Such words are
// somebody's entry and no command.
function isTaskTitle({box, element, role}, walk) {
  const leadsToPage = role === 'link' && /^(?!#|javascript:)./.test(element.getAttribute('href') ?? '');
  if ((box.role && !leadsToPage) || !walk.fields.length) return false;
  let item = box;
  while (item.parent && box.depth - item.depth < MOST_WRAPPERS &&
         !item.element.matches(STATED_ITEM) && !(item.repeated && item.endField > item.firstField)) {
    item = item.parent;
  }
  const title = isSmall(item) && walk.pieces.slice(item.start, item.end).find(({text}) => hasWords(text));
  return Boolean(title) && isWithin(title.nodes[0], element) && item.endField > item.firstField &&
      (item.repeated || item.element.matches(STATED_ITEM)) &&
      walk.fields[item.firstField].role === 'checkbox';
}

// The heading of a cell's column.
function columnOf({element}) {
  const place = element.getAttribute('aria-colindex');
  const grid = element.closest('[role=grid], [role=treegrid]');
  const headers = grid?.querySelectorAll('[role=columnheader], thead th') ?? [];
  const cells = element.parentElement.querySelectorAll(':scope > :is([role*=cell], td, th)');
  const header = place ? [...headers].find(one => one.getAttribute('aria-colindex') === place) :
      headers[[...cells].indexOf(element)];
  return header ? squeeze(textOf(header)) : '';
}

// A checkbox and the text that names it are one control, even if that text has a listener. So are
// a picture and the title after it, when both are links of one name that script follows.
function withoutEchoes(entries, walk) {
  const naming = new Set(entries.filter(({role}) => TOGGLES.has(role)).map(({beside}) => beside));
  const namesToggle = ({box, role}) => !box.role && box.end === box.start + 1 &&
      naming.has(walk.pieces[box.start]) && (role === 'hoverable' ||
          (box.tag === 'label' && !heardOn(box).includes('click')));
  const picturesNext = ({box, element, role, label}, next) => role === 'link' &&
      next?.role === 'link' && next.label === label && walk.pieces[box.start]?.picture &&
      !walk.pieces[next.box.start]?.picture && element.getAttribute('href') === '#';
  return entries.filter(
      (entry, index) => !namesToggle(entry) && !picturesNext(entry, entries[index + 1]));
}
