import type { Session } from "../sessions/session.ts";

export function asAgentInput<T>(_tabId: number, send: () => Promise<T>): Promise<T> {
  return send();
}

export function withoutMarking<T>(_tabId: number, capture: () => Promise<T>): Promise<T> {
  return capture();
}

export async function isPersonsDoing(_session: Session, _tabId: number): Promise<boolean> {
  return false;
}
