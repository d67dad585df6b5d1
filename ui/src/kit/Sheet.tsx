/** A drawer from the bottom of a phone's screen. It swipes shut, and holds the focus while it is open. */

import "./sheet.css";
import { Drawer } from "@base-ui/react/drawer";
import { X } from "lucide-react";
import { useRef, type ReactNode, type RefObject } from "react";

interface Props {
  title: string;
  /** The content has a heading of its own. */
  headed?: boolean;
  open: boolean;
  onClose(): void;
  /** Gets the focus back. Safari does not focus a button that is tapped. */
  opener: RefObject<HTMLElement | null>;
  children: ReactNode;
}

export function Sheet({ title, headed, open, onClose, opener, children }: Props) {
  const popup = useRef<HTMLDivElement>(null);
  return (
    <Drawer.Root open={open} onOpenChange={(open) => open || onClose()}>
      <Drawer.Portal>
        <Drawer.Backdrop className="sheet-scrim" />
        <Drawer.Viewport className="sheet-place">
          {/* The focus starts on no control, so that a stray key picks nothing and no keyboard opens. */}
          <Drawer.Popup ref={popup} className="sheet" initialFocus={popup} finalFocus={opener}>
            <Drawer.Title className={headed ? "visually-hidden" : "sheet-title truncate"}>
              {title}
            </Drawer.Title>
            <Drawer.Close className="icon-button sheet-close" aria-label="Close">
              <X />
            </Drawer.Close>
            <Drawer.Content className="sheet-body">{children}</Drawer.Content>
          </Drawer.Popup>
        </Drawer.Viewport>
      </Drawer.Portal>
    </Drawer.Root>
  );
}
