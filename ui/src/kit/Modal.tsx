/** Dialogs. They are open for as long as they are drawn; the platform traps and returns the focus. */

import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ComponentProps, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { IconButton } from "./IconButton";

interface ModalProps {
  title: string;
  onClose(): void;
  children: ReactNode;
}

/** The focus starts on the element marked `data-autofocus`, or else on the first control. */
export function Dialog({
  onClose,
  ...rest
}: Omit<ComponentProps<"dialog">, "onClose"> & { onClose(): void }) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);
  return createPortal(
    <dialog
      {...rest}
      ref={ref}
      onCancel={onClose}
      onMouseDown={(event) => event.target === ref.current && onClose()}
    />,
    document.body,
  );
}

export function Modal({ title, onClose, children }: ModalProps) {
  const titleId = useId();
  return (
    <Dialog className="modal" aria-labelledby={titleId} onClose={onClose}>
      <div className="modal-body">
        <header>
          <h2 id={titleId}>{title}</h2>
          <IconButton icon={X} label="Close" onClick={onClose} />
        </header>
        {children}
      </div>
    </Dialog>
  );
}

interface ConfirmProps extends ModalProps {
  action: string;
  danger?: boolean;
  onConfirm(): void;
}

export function Confirm({ action, danger, onConfirm, children, ...modal }: ConfirmProps) {
  return (
    <Modal {...modal}>
      <p className="muted">{children}</p>
      <footer>
        <button type="button" className="button" data-autofocus={danger || undefined} onClick={modal.onClose}>
          Cancel
        </button>
        <button
          type="button"
          className={`button ${danger ? "danger" : "primary"}`}
          data-autofocus={!danger || undefined}
          onClick={() => {
            modal.onClose();
            onConfirm();
          }}
        >
          {action}
        </button>
      </footer>
    </Modal>
  );
}
