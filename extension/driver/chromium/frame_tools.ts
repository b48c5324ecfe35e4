// Chromium 156 can hear of the WebMCP tools of a frame from its parent's origin before it hears of the frame's document.
// It then files them under the blank document that came before, and drops them with it.

/** This is sent as text, and so can refer to nothing outside itself. */
export function keepFrameTools(): void {
  const original = frameElement && Object.getOwnPropertyDescriptor(Document.prototype, "modelContext")?.get;
  if (!original) return;
  const [{ createObjectURL, revokeObjectURL }, { apply }, Bytes] = [URL, Reflect, Blob];
  let isKnown = false;

  function makeDocumentKnown(): void {
    if (isKnown || location.href === "about:blank") return;
    isKnown = true;
    // This blocks until the browser has taken in all that the frame has sent it.
    revokeObjectURL(createObjectURL(new Bytes()));
  }

  makeDocumentKnown();
  if (isKnown) return;
  // The blank document's window is kept for the next one, and this script does not run in it again.
  const get = new Proxy(original, {
    apply(...call) {
      makeDocumentKnown();
      return apply(...call);
    },
  });
  Object.defineProperty(Document.prototype, "modelContext", { get });
}
