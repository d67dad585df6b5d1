const CLOCK = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

const isToday = (date: Date) => date.toDateString() === new Date().toDateString();

/** Today's time or an earlier day, with the whole of it on hover. */
export function TimeLabel({ at }: { at: number }) {
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {(isToday(date) ? CLOCK : DAY).format(date)}
    </time>
  );
}
