/** Dialogs. They are open for as long as they are drawn; the platform traps and returns the focus. */

import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { IconButton } from "./IconButton";

interface ModalProps {
  title: string;
  onClose(): void;
  children: ReactNode;
}

/** The focus starts on the element marked `data-autofocus`. */
export function Modal({ title, onClose, children }: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);
  return createPortal(
    <dialog
      ref={ref}
      className="modal"
      aria-labelledby={titleId}
      onCancel={onClose}
      onMouseDown={(event) => event.target === ref.current && onClose()}
      // React would carry a submit up to a form that holds this dialog.
      onSubmit={(event) => event.stopPropagation()}
    >
      <div className="modal-body">
        <header>
          <h2 id={titleId}>{title}</h2>
          <IconButton icon={X} label="Close" onClick={onClose} />
        </header>
        {children}
      </div>
    </dialog>,
    document.body,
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
