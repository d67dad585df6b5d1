/** Exactly what a project would run or allow. It stays as first read, and trusting covers only that. */

import "./trust.css";
import { useAgent } from "../agents/useAgent";
import { useLink, useReins } from "../app/context";
import type { Content, ContentGroup } from "../generated/host";
import { useCall } from "../host/useCall";
import { Refusal } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { splitPath, withTilde } from "../kit/paths";
import { Visible } from "../kit/Visible";
import { useWork } from "../pending/hooks";

interface Props {
  folder: string;
  onClose(): void;
  onTrusted?(): void;
}

export function TrustDialog({ folder, onClose, onTrusted }: Props) {
  const { host, run } = useReins();
  const home = useLink((link) => link.info?.home);
  const work = useWork(`trust ${folder}`, splitPath(folder)[1]);
  // A refusal means that the content has changed, so it is read again.
  const { value: trust, error, fresh } = useCall("get_trust", { folder }, work.outcome);
  const [, name] = splitPath(trust?.project ?? folder);
  const open = trust?.state === "untrusted" || trust?.state === "changed";
  const trusted = only(trust?.groups ?? [], (item) => item.trusted);

  function accept() {
    const shown = trust?.groups.flatMap(({ content }) => content.map(({ id }) => id)) ?? [];
    void work.run("Trusting", async () => {
      await host.call("trust_project", { folder, shown });
      onClose();
      onTrusted?.();
      return undefined;
    });
  }

  function close() {
    if (work.outcome) work.dismiss();
    onClose();
  }

  return (
    <Modal title={open ? `Trust ${name}?` : `What ${name} runs and allows`} onClose={close}>
      {trust && (
        <p className="muted">
          <code>{withTilde(trust.project, home)}</code>{" "}
          {trust.state === "empty" && "has nothing that needs your trust."}
          {trust.state === "trusted" && "is trusted with what follows. You are asked again if it changes."}
          {trust.state === "untrusted" && "ships what follows. "}
          {trust.state === "changed" &&
            "has changed since you trusted it. What follows is new or different. "}
          {open &&
            "Once trusted, it runs as you in every mode, so trust it only if you trust its authors. Agents work without it too."}
        </p>
      )}
      <div
        className="trust-list"
        role="group"
        aria-label="What the project ships"
        tabIndex={0}
        data-autofocus
      >
        {!trust && !error && <p className="loading">Loading…</p>}
        {trust?.state === "changed" ? (
          <>
            <Groups groups={only(trust.groups, (item) => !item.trusted)} tag="New" />
            {trusted.length > 0 && (
              <details className="trust-earlier">
                <summary>What you have already trusted</summary>
                <Groups groups={trusted} />
              </details>
            )}
          </>
        ) : (
          <Groups groups={trust?.groups ?? []} />
        )}
      </div>
      <Refusal error={error ?? (work.outcome && { message: work.outcome.text })} />
      <footer>
        {(trust?.state === "trusted" || trust?.state === "changed") && (
          <button
            type="button"
            className="button"
            onClick={async () => (await run("revoke_trust", { folder })) && close()}
          >
            Revoke trust
          </button>
        )}
        <button type="button" className="button" onClick={close}>
          {open ? "Not now" : "Done"}
        </button>
        {open && (
          <button type="button" className="button primary" disabled={!fresh || !!work.doing} onClick={accept}>
            Trust project
          </button>
        )}
      </footer>
    </Modal>
  );
}

function only(groups: ContentGroup[], wanted: (item: Content) => boolean) {
  const narrowed = groups.map((group) => ({ ...group, content: group.content.filter(wanted) }));
  return narrowed.filter(({ content }) => content.length > 0);
}

function Groups({ groups, tag }: { groups: ContentGroup[]; tag?: string }) {
  return groups.map(({ title, effect, content }) => (
    <section key={title} aria-label={title}>
      <h3>{title}</h3>
      <p className="muted">{effect}</p>
      <ul className="card rows">
        {content.map((item, index) => (
          <Item key={item.id} item={item} before={content[index - 1]} tag={tag} />
        ))}
      </ul>
    </section>
  ));
}

function Item({ item, before, tag }: { item: Content; before?: Content; tag?: string }) {
  const reader = useAgent(item.reader)?.info.name ?? "Reins";
  const same = (["reader", "file", "name"] as const).every((key) => before?.[key] === item[key]);
  return (
    <li data-continues={same || undefined}>
      {!same && (
        <div className="trust-source">
          {item.name && (
            <strong>
              <Visible text={item.name} />
            </strong>
          )}
          <span className="muted">
            <Visible text={item.file} />
          </span>
          <span className="push-right" />
          {tag && <span className="tag trust-new">{tag}</span>}
          <span className="tag">{reader}</span>
        </div>
      )}
      <pre>
        <Visible text={item.text.trimEnd()} />
      </pre>
    </li>
  );
}
