import { keepLinked } from "./link/link.ts";
import { stayAlive } from "./link/revival.ts";
import { sessionsRestored } from "./sessions/session.ts";

stayAlive();
void sessionsRestored.then(keepLinked);
