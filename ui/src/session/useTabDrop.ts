import type { DragEvent } from "react";
import { useReins } from "../app/context";
import { isTool, moveTab } from "../app/layout";
import { spaceOf } from "../app/view";

export const DRAGGED = "application/x-reins-tab";

/** The handlers with which a pane takes a tab that is dropped anywhere on it. One that lands on a tab takes its place. */
export function useTabDrop(space: string, pane: number) {
  const { view, app } = useReins();
  return {
    onDragOver: (event: DragEvent) => event.dataTransfer.types.includes(DRAGGED) && event.preventDefault(),
    onDrop(event: DragEvent) {
      const tab = event.dataTransfer.getData(DRAGGED);
      const dragged = app.getState()?.sessions.find(({ id }) => id === tab);
      const at = (event.target as Element).closest<HTMLElement>("[data-tab]")?.dataset.tab;
      if (isTool(tab) || (dragged && spaceOf(dragged) === space))
        view.getState().arrange(space, (layout) => moveTab(layout, tab, pane, at), { focus: true });
    },
  };
}
