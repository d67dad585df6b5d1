/** What has changed in a folder's checkout, and what to do about it. It fills the box that it is put in. */

import type { Task } from "../generated/host";
import { lazyView } from "../kit/lazy";

const Review = lazyView(async () => (await import("./Review")).Review);

export function ReviewPane({ folder, task }: { folder: string; task?: Task }) {
  const reviewed = task?.folder ?? folder;
  return <Review key={reviewed} folder={reviewed} task={task} />;
}
