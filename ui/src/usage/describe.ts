import type { LimitWindow } from "../generated/host";

export const moment = (at: number) =>
  new Date(at).toLocaleString(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });

export const describeWindow = ({ used_percent, resets }: LimitWindow) =>
  `${Math.round(used_percent)}% used${resets === null ? "" : `, resets ${moment(resets)}`}`;
