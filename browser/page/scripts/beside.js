// The text that names a field with no label of its own. Forms put it before their fields or after
// them, so a field is read together with its neighbours, and never takes another's text.

const MOST_WRAPPERS = 3;

// The largest box round a field that holds no other field.
function wrapperOf(field) {
  let wrapper = field;
  for (let level = 0; level < MOST_WRAPPERS; level++) {
    if (wrapper.parent?.endField - wrapper.parent?.firstField !== 1) break;
    wrapper = wrapper.parent;
  }
  return wrapper;
}

// The nearest words on one side of a field (`side` is -1 or 1), within `scope` and short of the
// next field's wrapper.
function pieceBeside(field, side, scope, walk) {
  const neighbour = walk.fields[field.firstField + side];
  const fence = neighbour && wrapperOf(neighbour);
  const from = Math.max(scope.start, side < 0 && fence ? fence.end : 0);
  const to = Math.min(scope.end, side > 0 && fence ? fence.start : Infinity);
  for (let at = side < 0 ? field.start - 1 : field.end; at >= from && at < to; at += side) {
    const piece = walk.pieces[at];
    if (!hasWords(piece.text)) continue;
    const item = piece.nodes[0].parentElement?.closest(ITEM);
    if (item && !isWithin(field.element, item)) return null;
    // A checkbox may be named by the link that is the title of its row, but never by a button.
    const isTitle = TOGGLES.has(field.role) && side > 0 && scope.endField - scope.firstField === 1 &&
        piece.owner && /^(link|)$/.test(roleOf(piece.owner));
    return !piece.owner || isTitle ? piece : null;
  }
  return null;
}

// Whether every field of this kind in `scope` that has no label has words on this side.
function allHaveText(scope, side, toggles, walk) {
  scope.sides ??= {};
  return scope.sides[[side, toggles]] ??= walk.fields.slice(scope.firstField, scope.endField).every(
      field => TOGGLES.has(field.role) !== toggles || walk.labels.has(field.element) ||
          pieceBeside(field, side, scope, walk));
}

// Whether a line of other markup opens a run in which fields and their labels then take turns.
function opensWithRemark(scope, walk) {
  const isRemark = () => {
    const fields = walk.fields.slice(scope.firstField, scope.endField);
    const [before, after] = [-1, 1].map(
        side => fields.map(field => pieceBeside(field, side, scope, walk)));
    const tagOf = piece => piece?.nodes[0].parentElement?.localName;
    return fields.length > 1 && /^(p|h\d|legend)$/.test(tagOf(before[0])) &&
        after.every((piece, index) => piece && piece === (before[index + 1] ?? piece) &&
                    tagOf(piece) === tagOf(after[0]) && tagOf(piece) !== tagOf(before[0]));
  };
  return scope.sides.remark ??= isRemark();
}

function textBeside(field, walk) {
  if (walk.fields[field.firstField] !== field) return null;
  const toggle = TOGGLES.has(field.role);
  const usual = toggle ? 1 : -1;
  const wrapper = wrapperOf(field);
  const [near, far] = [usual, -usual].map(side => pieceBeside(field, side, wrapper, walk));
  if (near && !(near.heading && far && !toggle)) return near;
  const scope = wrapper.parent;
  if (!scope || field.depth - scope.depth > MOST_WRAPPERS || near || (toggle && far)) return far;
  const reversed = allHaveText(scope, usual, toggle, walk) ? !toggle && opensWithRemark(scope, walk) :
      far || allHaveText(scope, -usual, toggle, walk);
  return pieceBeside(field, reversed ? -usual : usual, scope, walk);
}
