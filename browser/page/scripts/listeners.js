// Runs in the page's own world, the only one where the console's getEventListeners sees the page's
// listeners. The worlds share no objects, so each find is announced by an event that nothing but
// walk.js listens for.
(() => {
  const uses = {
    click: 'click', dblclick: 'click', doubleclick: 'click', contextmenu: 'click', mouseup: 'click',
    pointerup: 'click', mousedown: 'press', pointerdown: 'press', dragstart: 'drag', drop: 'drop',
    dragover: 'drop', mouseenter: 'hover', mouseover: 'hover', pointerenter: 'hover',
    keydown: 'key',
  };
  // An element that listens for more is a framework's root, and does so for all that is in it.
  const MOST_OWN_TYPES = 25;
  const found = new Map();
  const note = (element, types) => {
    const heard = types.map(type => uses[type]).join(' ');
    if (heard.trim()) found.set(element, `${found.get(element) ?? ''} ${heard}`);
  };

  // React keeps the handlers that its root serves on the elements themselves.
  const noteReactHandlers = root => {
    for (const element of root.querySelectorAll('*')) {
      const props = element[Object.keys(element).find(key => key.startsWith('__reactProps'))] ?? {};
      const handlers = Object.keys(props).filter(name => /^on[A-Z]/.test(name) && props[name]);
      note(element, handlers.map(name => name.slice(2).toLowerCase()));
    }
  };

  // jQuery keeps the selectors that a delegated handler is meant for.
  const noteDelegates = owner => {
    try {
      for (const {selector} of window.jQuery?._data(owner, 'events')?.click ?? []) {
        for (const element of window.jQuery(owner).find(selector ?? [])) note(element, ['click']);
      }
    } catch {
      // Whatever the page calls jQuery is its own code, and may throw.
    }
  };

  const search = root => {
    for (const element of root.querySelectorAll(':not(a[href], button, input, option, path)')) {
      if (element.shadowRoot) search(element.shadowRoot);
      const types = Object.keys(getEventListeners(element));
      if (types.length > MOST_OWN_TYPES) {
        noteReactHandlers(element);
      } else if (types.length) {
        note(element, types);
        noteDelegates(element);
      }
    }
  };
  if (!document.body) return;
  search(document.body);
  [document, document.body].forEach(noteDelegates);
  for (const [element, detail] of found) {
    element.dispatchEvent(new CustomEvent('jev-autopilot-listens', {detail, composed: true}));
  }
})()
