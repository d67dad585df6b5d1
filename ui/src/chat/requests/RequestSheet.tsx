/** A session's request at phone width: a line that says what waits, and opens the whole of it in a drawer. */

import "./requests.css";
import { useRef, useState } from "react";
import { useStore } from "zustand";
import { useLink, useReins } from "../../app/context";
import { keyOf } from "../../inbox/store";
import { shortPath } from "../../kit/paths";
import { useSheet } from "../../kit/useSheet";
import { Visible } from "../../kit/Visible";
import { Waiting } from "../../pending/Waiting";
import { describeRequest } from "./describe";
import { RequestCard, useAnswers, type RequestProps } from "./RequestCard";

/** More than the line has room for. */
const SUBJECT_LENGTH = 120;

export function RequestSheet(props: RequestProps) {
  const { session, position, request } = props;
  const { inbox } = useReins();
  const home = useLink((link) => link.info?.home);
  const jobs = useAnswers({ session: session.id, position });
  const drawer = useSheet();
  const opener = useRef<HTMLButtonElement>(null);
  // It never opens by itself, which would take the keyboard from someone who is typing.
  const [open, setOpen] = useState(false);
  const wanted = useStore(inbox, (state) => state.wanted === keyOf({ session: session.id, position }));
  if (wanted && !open) setOpen(true);

  const short = (path: string) => shortPath(path, session.folder, home);
  const { icon: Icon, question, subject } = describeRequest(request, short);
  return (
    <>
      <button ref={opener} className="request-line" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Icon />
        <span>
          <strong className="truncate">{question}</strong>
          <span className={`truncate muted ${request.type === "approval" ? "mono" : ""}`}>
            <Visible text={subject.slice(0, SUBJECT_LENGTH)} />
          </span>
        </span>
        <span className="button primary small">Review</span>
      </button>
      {!open && <Waiting work={jobs} />}
      {drawer && (
        <drawer.Sheet title={question} headed open={open} opener={opener} onClose={() => setOpen(false)}>
          <RequestCard {...props} />
        </drawer.Sheet>
      )}
    </>
  );
}
