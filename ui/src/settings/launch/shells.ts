import type { Shell } from "../../generated/host";

const LABELS: Record<Shell, string> = { posix: "POSIX", powershell: "PowerShell", cmd: "cmd" };

export const SHELLS = Object.entries(LABELS).map(([value, label]) => ({ value: value as Shell, label }));
