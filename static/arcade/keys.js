// Which key was pressed. Letters and digits go by their place on the keyboard, never by what they
// type, so that WASD is a cluster on every layout and no two bindings can fall on one key.

/**
 * What `bindings` holds for a press. The browser keeps its shortcuts.
 * @template T
 * @param {Pick<KeyboardEvent, "key" | "code" | "altKey" | "ctrlKey" | "metaKey">} press
 * @param {Record<string, T>} bindings By name (`ArrowUp`, `Home`) or by place (`KeyW`, `Digit1`).
 * @returns {T | undefined}
 */
export function boundTo({ key, code, altKey, ctrlKey, metaKey }, bindings) {
  if (altKey || ctrlKey || metaKey) return undefined;
  // The name comes first, for the number pad's arrows. A keyboard on a screen has no places.
  const place = code ? code.replace("Numpad", "Digit") : `Digit${key}`;
  return bindings[key] ?? bindings[place];
}
