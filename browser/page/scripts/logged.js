// Runs in the page's own world, on an object that the page has logged, and spells out its fields.
// The browser's preview stops at five fields and one level. Getters are not run.
(function() {
  const DEEPEST = 4;
  let room = 100;
  const spell = (value, depth) => {
    if (typeof value === 'string') return value.length > 4000 ? '"…"' : JSON.stringify(value);
    if (typeof value === 'function') return `function ${value.name}`;
    if (value === null || typeof value !== 'object') return String(value);
    if (value instanceof Error || value instanceof Date || value instanceof RegExp) return String(value);
    if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
    const listed = value instanceof Map || value instanceof Set ? [...value] : value;
    const isList = Array.isArray(listed) || ArrayBuffer.isView(listed);
    const parts = [];
    for (const key in listed) {
      const field = Object.getOwnPropertyDescriptor(listed, key);
      if (!field) continue;
      if (depth === DEEPEST || room-- <= 0) {
        parts.push('…');
        break;
      }
      const shown = 'value' in field ? spell(field.value, depth + 1) : '(getter)';
      parts.push(isList ? shown : `${key}: ${shown}`);
    }
    return isList ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
  };
  return spell(this, 0);
})
