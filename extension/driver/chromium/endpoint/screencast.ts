// A client's screencast, taken from the tab's one, which the view shares.

import type { Protocol } from "devtools-protocol";
import type { Picture } from "../../screencast.ts";
import { refusal } from "./errors.ts";
import type { PageRequest } from "./request.ts";
import type { ClientSession } from "./target.ts";

const USUAL_SIZE = 1920;

const acknowledgers = new WeakMap<ClientSession, () => void>();

export const acknowledgeFrame = (session: ClientSession) => acknowledgers.get(session)?.();

export function startScreencast(wish: Protocol.Page.StartScreencastRequest, { session, tab, browser }: PageRequest) {
  if (wish.format === "png") throw refusal("a tab has one screencast, in JPEG", 'give `format: "jpeg"`');
  const size = Math.min(Math.max(wish.maxWidth ?? 0, wish.maxHeight ?? 0) || USUAL_SIZE, USUAL_SIZE);
  const ending = new AbortController();
  void session.undo("screencast");
  session.undoings.set("screencast", () => {
    ending.abort();
    acknowledgeFrame(session);
  });
  const run = async () => {
    let picture: Picture | undefined;
    for (let sessionId = 1; !ending.signal.aborted; sessionId++) {
      picture = await tab.driven.screencast.next(size, picture, ending.signal);
      if (!picture || browser.host.isTakenOver()) continue;
      const place = { offsetTop: 0, pageScaleFactor: 1, scrollOffsetX: 0, scrollOffsetY: 0 };
      const { width: deviceWidth, height: deviceHeight, jpeg: data } = picture;
      const metadata = { ...place, deviceWidth, deviceHeight, timestamp: Date.now() / 1000 };
      session.emit("Page.screencastFrame", { data, metadata, sessionId });
      await new Promise<void>((acknowledge) => acknowledgers.set(session, acknowledge));
    }
  };
  void run();
}
