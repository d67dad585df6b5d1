/** What has changed in a folder's checkout. It fills the box that it is put in. */

import type { Task } from "../generated/host";
import { useCall } from "../host/useCall";

export function ReviewPane({ folder, task }: { folder: string; task?: Task }) {
  const { value, error } = useCall("list_changes", { folder }, task?.state);
  return (
    <section className="review" aria-label="Changes">
      {error?.message ?? value?.files.map(({ path }) => <p key={path}>{path}</p>)}
    </section>
  );
}
