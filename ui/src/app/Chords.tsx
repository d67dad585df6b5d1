import { keysOf, type Chord } from "./keys";

export function Chords({ chords }: { chords: Chord[] }) {
  return (
    <span className="chords">
      {chords.map((chord) => (
        <span key={chord}>
          {keysOf(chord).map((key) => (
            <kbd key={key}>{key}</kbd>
          ))}
        </span>
      ))}
    </span>
  );
}
