/** A project's trust in Settings. It opens the dialog, where trust is given and taken back. */

import { ShieldCheck, ShieldQuestionMark } from "lucide-react";
import { useState } from "react";
import { TrustDialog } from "./TrustDialog";
import { useTrust } from "./useTrust";

const LABELS = { trusted: "Trusted", untrusted: "Not trusted", changed: "Changed" };

export function ProjectTrust({ folder, name }: { folder: string; name: string }) {
  const { trust } = useTrust(folder);
  const [reviewing, setReviewing] = useState(false);
  if (!trust || trust.state === "empty") return null;
  return (
    <>
      <button type="button" className="button quiet push-right" onClick={() => setReviewing(true)}>
        {trust.state === "trusted" ? <ShieldCheck /> : <ShieldQuestionMark />}
        <span className="visually-hidden">Trust for {name}: </span>
        {LABELS[trust.state]}
      </button>
      {reviewing && <TrustDialog folder={folder} onClose={() => setReviewing(false)} />}
    </>
  );
}
