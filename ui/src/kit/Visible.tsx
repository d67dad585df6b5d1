/** Text that must be read as it is. Whatever would hide, pass for a space or reorder its neighbours is spelled out. */

const HIDDEN = /((?![\n\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

export const hasHidden = (text: string) => HIDDEN.test(text);

const codeOf = (character: string) =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** The same, for places that take only plain text. */
export const spellOut = (text: string) =>
  text.replace(new RegExp(HIDDEN, "gu"), (character) => `[${codeOf(character)}]`);

export function Visible({ text }: { text: string }) {
  return text.split(HIDDEN).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className="hidden-character" title="A character that would not be seen">
        {codeOf(part)}
      </span>
    ),
  );
}
