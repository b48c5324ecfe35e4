import { expect, test } from "vitest";
import english from "../../extension/static/_locales/en/messages.json";
import chinese from "../../extension/static/_locales/zh_CN/messages.json";

const insertsOf = (messages) =>
  Object.entries(messages).map(([name, { message }]) => [name, message.match(/\$\d/g)?.sort()]);

test("every message is in both languages, with the same inserts", () => {
  expect(insertsOf(chinese)).toEqual(insertsOf(english));
  for (const { message } of Object.values(chinese)) expect(message).toMatch(/\p{Script=Han}/u);
});
