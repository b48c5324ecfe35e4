const lettersAndDigits = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
const withoutSeparators = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\-/()_]/g, "");

/** The numbers that a formatted amount may stand for, with a point or a comma as its decimal mark. */
function amountsIn(text: string): number[] {
  const bare = text.replace("−", "-").replace(/[^\d.,-]/g, "");
  if (!/\d/.test(bare) || text.replace(/\P{L}/gu, "").length > 3) return [];
  return [bare.replaceAll(",", ""), bare.replaceAll(".", "").replace(",", ".")].map(Number);
}

/** Whether a field shows what was typed, allowing for its own formatting but not for anything lost. */
export function showsValue(shown: string, wanted: string): boolean {
  if (shown === wanted) return true;
  const [core, wantedCore] = [lettersAndDigits(shown), lettersAndDigits(wanted)];
  if (/^-?\d+(\.\d+)?$/.test(wanted)) {
    if (!/^0\d/.test(wanted) && wanted.length < 16 && amountsIn(shown).includes(Number(wanted))) return true;
    // Losing a sign or a decimal point changes the amount, and so does gaining cents.
    if (/[-.]/.test(wanted) || /^\D*[\d,]+\.\d\d\D*$/.test(shown)) return false;
  }
  if (!wanted) return !core || /^\+\d{1,3}\D*$/.test(shown);
  if (/\p{L}/u.test(wanted) || !wantedCore) return withoutSeparators(shown) === withoutSeparators(wanted);
  // A telephone field may add its country code.
  return (
    core === wantedCore || (shown.startsWith("+") && core.endsWith(wantedCore) && core.length - wantedCore.length <= 3)
  );
}
