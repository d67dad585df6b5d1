import { Popover } from "@base-ui/react/popover";
import type { LimitWindow, Usage } from "../../generated/host";
import { tokens } from "../../timeline/describe";
import { describeWindow } from "../../usage/describe";

export function UsageMeter({ usage, limits }: { usage: Usage; limits: LimitWindow[] }) {
  const { input_tokens, output_tokens, cost_usd, context_tokens: used, context_window: room } = usage;
  const percent = used !== null && room ? Math.min(100, Math.round((100 * used) / room)) : undefined;
  const rows = {
    Context: used !== null && (room ? `${tokens(used)} of ${tokens(room)}` : tokens(used)),
    "Tokens in": tokens(input_tokens),
    "Tokens out": tokens(output_tokens),
    "Estimated cost": cost_usd !== null && `$${cost_usd.toFixed(2)}`,
    ...Object.fromEntries(limits.map((window) => [`Limit for ${window.name}`, describeWindow(window)])),
  };
  return (
    <Popover.Root>
      <Popover.Trigger className="picker usage push-right" openOnHover>
        <span className="visually-hidden">Usage: </span>
        {percent === undefined ? (
          `${tokens(input_tokens + output_tokens)} tokens`
        ) : (
          <>
            <svg viewBox="0 0 16 16" aria-hidden>
              <circle cx="8" cy="8" r="6" />
              <circle cx="8" cy="8" r="6" pathLength="100" strokeDasharray={`${percent} 100`} />
            </svg>
            {percent}%
          </>
        )}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner className="menu-place" side="top" align="end" sideOffset={4}>
          <Popover.Popup className="menu" aria-label="Usage">
            <dl className="usage-table">
              {Object.entries(rows).map(
                ([name, value]) =>
                  value && (
                    <div key={name}>
                      <dt>{name}</dt>
                      <dd>{value}</dd>
                    </div>
                  ),
              )}
            </dl>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
