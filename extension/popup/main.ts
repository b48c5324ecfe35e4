// The toolbar's popup, and the window that asks one question (request.html#ID).
import theme from "../shared/theme.css";
import { connectionSection } from "./connection.ts";
import styles from "./popup.css";
import { requestsSection } from "./requests.ts";
import { follow } from "./service.ts";
import { sessionsSection } from "./sessions.ts";
import { statusSection } from "./status.ts";
import { switchRow } from "./switches.ts";

const questionId = location.hash.slice(1);
const sections = questionId
  ? [requestsSection(questionId)]
  : [
      statusSection(),
      requestsSection(),
      sessionsSection(),
      switchRow("paused"),
      switchRow("read_any_tab"),
      connectionSection(),
    ];

const sheet = new CSSStyleSheet();
sheet.replaceSync(theme + styles);
document.adoptedStyleSheets = [sheet];
document.documentElement.lang = chrome.i18n.getUILanguage();

follow((view) => {
  if (questionId && !view.requests.some(({ id }) => id === questionId)) window.close();
  for (const section of sections) section.update?.(view);
  if (document.body.childElementCount === 0) document.body.append(...sections.map(({ node }) => node));
});
