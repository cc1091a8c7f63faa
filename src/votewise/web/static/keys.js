const KEYS = "123456789abcdefghijklmnopqrstvwxyz";

/** What to type for each class. Classes such as 0 to 9 are their own keys. */
export function keysFor(classes) {
  if (classes.every((name) => /^[0-9a-z]$/i.test(name))) return classes.map((c) => c.toLowerCase());
  if (classes.length <= KEYS.length) return [...KEYS.slice(0, classes.length)];
  return classes.map((_, place) => `${place + 1}`.padStart(`${classes.length}`.length, "0"));
}

/** Run an action when its key, or its few keys in a row, are typed. */
export function listen(actions) {
  let typed = "";
  addEventListener("keydown", (event) => {
    if (event.target instanceof HTMLInputElement) return;
    // A key that is held down must not vote on items that nobody has read.
    if (event.repeat && event.key === "Enter") event.preventDefault();
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    typed += event.key.toLowerCase();
    if (actions.has(typed)) {
      event.preventDefault();
      actions.get(typed)();
    }
    const begun = [...actions.keys()].some((key) => key !== typed && key.startsWith(typed));
    if (!(begun && /^\d+$/.test(typed))) typed = "";
  });
}
