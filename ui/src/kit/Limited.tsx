/** Says why a paired device has fewer controls than the computer. */

import { Eye } from "lucide-react";
import { useCan } from "../host/useCan";

export const useLimit = () =>
  useCan("answer_request") ? "This device may only view and approve." : "This device may only view.";

export function Limited() {
  return (
    <p className="limited">
      <Eye />
      {useLimit()}
    </p>
  );
}
