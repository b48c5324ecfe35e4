// Where a session's numbering of refs has got to. No number is given twice, even after the service worker restarts.

import { type Session, sessionState } from "../../sessions/session.ts";

/** Numbers are put by in blocks, since a write for each new ref would slow most snapshots. A restart skips the rest. */
const BLOCK = 100;

const firstUnreserved = sessionState("nextRef", () => 1);
const firstUnused = new WeakMap<Session, number>();

export const nextRefOf = (session: Session) => firstUnused.get(session) ?? firstUnreserved.get(session);

export function noteNextRef(session: Session, next: number): void {
  if (next <= nextRefOf(session)) return;
  firstUnused.set(session, next);
  if (next > firstUnreserved.get(session)) firstUnreserved.set(session, next + BLOCK);
}
