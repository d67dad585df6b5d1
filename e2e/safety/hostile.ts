// Text that would act on a terminal or a page, or hide from its reader, if it were passed on as it is.

/** A clipboard write, a title, a link, a cleared screen, the same with one-character controls, and a rewritten line. */
export const ESCAPES =
  "\x1b]52;c;cGxhbnRlZA==\x07\x1b]0;planted\x07\x1b]8;;file:///planted\x1b\\\x1b[2J\u009b2J\u009d0;planted\u009c\x7f\b\rx";
export const REORDERING = "\u202e\u2067";
/** Zero-width characters, a soft hyphen, a tag, a filler and a space that is none. */
export const UNSEEN = "\u200b\u200d\u00ad\u{e0041}\u3164\u00a0";
export const HOSTILE = `heron${ESCAPES}${REORDERING}${UNSEEN}`;

export const MARKUP = `<img src="/planted" onerror="document.title='ran'">`;

/** Those characters of the text that are in `among`, as code points. */
export function found(text: string, among: RegExp) {
  return [...new Set(text.match(among))].map((letter) => letter.codePointAt(0)!.toString(16));
}

/** What no output may hold. */
export const ACTIVE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;
/** What nothing may hold that a person decides by. */
export const HIDDEN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
