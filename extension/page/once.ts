// A question is sent again when the browser drops the debugger before the answer, and must not run twice.
const MAX_REMEMBERED = 4;

const answers = new Map<number, Promise<string>>();

export function once(ticket: number, work: () => Promise<string>): Promise<string> {
  const answer = answers.get(ticket) ?? work();
  answers.set(ticket, answer);
  if (answers.size > MAX_REMEMBERED) answers.delete(answers.keys().next().value as number);
  return answer;
}
