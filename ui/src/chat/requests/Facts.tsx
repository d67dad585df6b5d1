import "./requests.css";
import { Visible } from "../../kit/Visible";

/** Names beside their values. One with no value is left out. */
export function Facts({ facts }: { facts: Record<string, string | null | undefined> }) {
  return (
    <dl className="request-facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <Visible text={value} />
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}
