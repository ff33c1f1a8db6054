// What Chromium's accessibility tree knows and markup does not show: the name of an icon, which may
// come from a style sheet, and the role and state that a custom element keeps to itself. Reading
// the whole tree takes 25 times as long as our walk, so the driver is asked about these alone.

const accessible = new WeakMap();  // From an element to {role, name, checked, ..., version}.
const plainTags = new Set();       // Custom elements that turned out to be no control.
let doubts = new Map();            // From an element to the version that an answer will hold for.

const isCustom = element => element.localName.includes('-');

function doubt(element, version) {
  if (accessible.get(element)?.version !== version) doubts.set(element, version);
}

// A custom element can change its state unseen, so an answer holds for one snapshot.
function doubtRole(element, snapshotId) {
  if (isCustom(element) && !plainTags.has(element.localName) && !element.hasAttribute('role') &&
      element.matches(':defined')) {
    doubt(element, snapshotId);
  }
}

function doubtName(element) {
  if (!isCustom(element)) doubt(element, element.outerHTML);
}

const takeDoubts = most => [...doubts.keys()].slice(0, most);

// The answers are in the order of `takeDoubts`. Says whether any of them changes the table.
function settleDoubts(answers) {
  let news = false;
  takeDoubts(answers.length).forEach((element, index) => {
    const answer = answers[index];
    const isControl = ARIA_CONTROLS.has(answer.role);
    if (isCustom(element) && !isControl && !accessible.has(element)) {
      plainTags.add(element.localName);
      return;
    }
    news ||= isCustom(element) || hasWords(answer.name) || accessible.has(element);
    accessible.set(element,
                   {...answer, role: isControl ? answer.role : '', version: doubts.get(element)});
  });
  return {news};
}
