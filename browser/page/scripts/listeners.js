// Runs in the page's own world, the only one where the console's getEventListeners sees the page's
// listeners. The worlds share no objects, so each find is announced by an event that nothing but
// walk.js listens for.
(() => {
  const uses = {
    click: 'click', dblclick: 'click', mouseup: 'click', pointerup: 'click',
    mousedown: 'press', pointerdown: 'press', dragstart: 'drag', drop: 'drop', dragover: 'drop',
    mouseenter: 'hover', mouseover: 'hover', pointerenter: 'hover',
  };
  const search = root => {
    for (const element of root.querySelectorAll(':not(a[href], button, input, option, path)')) {
      if (element.shadowRoot) search(element.shadowRoot);
      const detail = Object.keys(getEventListeners(element)).map(type => uses[type]).join(' ');
      if (!detail.trim()) continue;
      element.dispatchEvent(new CustomEvent('jev-autopilot-listens', {detail, composed: true}));
    }
  };
  if (document.body) search(document.body);
})()
