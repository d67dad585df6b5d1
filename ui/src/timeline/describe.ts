export const counted = (count: number, noun: string) =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export function duration(ms: number) {
  const seconds = Math.max(1, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const cost = (usd: number) => (usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`);

export const tokens = (count: number) =>
  count.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });
