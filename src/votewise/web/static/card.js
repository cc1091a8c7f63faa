import { element } from "./dom.js";

/** The nodes that show an item. `fetchImage` gives the response that holds its image. */
export async function cardParts(card, fetchImage) {
  const fields = card.fields.flatMap(([name, value]) => [
    element("dt", { dir: "auto" }, name),
    element("dd", { dir: "auto" }, value),
  ]);
  const parts = [
    card.image && (await picture(fetchImage)),
    card.text && element("p", { dir: "auto" }, card.text),
    fields.length && element("dl", {}, ...fields),
  ].filter((part) => part);
  return parts.length ? parts : [element("p", { className: "muted" }, "This item is empty.")];
}

async function picture(fetchImage) {
  const image = element("img", { alt: "The item's image" });
  try {
    image.src = URL.createObjectURL(await (await fetchImage()).blob());
    await image.decode();
    return image;
  } catch {
    return element("p", { className: "muted" }, "This item's image cannot be shown.");
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
