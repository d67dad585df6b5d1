/** One file's three lists, newest rule first. A long list is drawn a page at a time, and can be searched. */

import { Pencil, Search, Trash2 } from "lucide-react";
import { useState } from "react";
import { useApp, useReins } from "../app/context";
import type { RuleChange, RuleKind, RuleLists as Lists } from "../generated/host";
import { IconButton } from "../kit/IconButton";
import { Visible } from "../kit/Visible";
import { useKept } from "../pending/hooks";
import { DECISIONS } from "./describe";
import { Removed } from "./Removed";
import { KINDS, RuleForm } from "./RuleForm";

const FIRST_PAGE = 8;
const NEXT_PAGE = 100;
const REMOVED_KEPT = 20;

type OnChange = (...changes: RuleChange[]) => Promise<boolean>;

interface Props {
  file: string;
  rules: Lists;
  /** The file is broken, so nothing can be written. */
  locked: boolean;
  onChange: OnChange;
}

export function RuleLists({ file, rules, locked, onChange }: Props) {
  const [query, setQuery] = useState("");
  const total = rules.deny.length + rules.ask.length + rules.allow.length;
  const filter = query.trim().toLowerCase();

  async function add(kind: RuleKind, rule: string) {
    const saved = await onChange({ type: "add", kind, rule });
    if (saved) setQuery("");
    return saved;
  }

  return (
    <div className="card rows rule-lists">
      <fieldset disabled={locked}>
        <RuleForm id={`new rule ${file}`} rules={rules} onSave={add} />
      </fieldset>
      {(total > FIRST_PAGE || query) && (
        <label className="rules-search">
          <Search />
          <input
            type="search"
            aria-label="Search the rules"
            placeholder={`Search ${total.toLocaleString()} rules`}
            value={query}
            onChange={(event) => setQuery(event.target.value)}
          />
        </label>
      )}
      {KINDS.map(({ value }) => (
        <List
          key={value}
          file={file}
          kind={value}
          filter={filter}
          rules={rules}
          locked={locked}
          onChange={onChange}
        />
      ))}
    </div>
  );
}

/** The person's own allow rules for one project. */
export function LocalRules({ project }: { project: string }) {
  const { run } = useReins();
  const { settings, broken } = useApp((state) => state.settings);
  const allow = settings.projects[project]?.allow;
  // It stays once it has been shown, so that removing the last rule can be undone.
  const [shown, setShown] = useState(false);
  if (allow && !shown) setShown(true);
  if (!shown) return null;
  const change: OnChange = (...changes) =>
    run("change_settings", { changes: changes.map((change) => ({ type: "project_rule", project, change })) });
  return (
    <section className="rules-section" aria-label="Your own rules for this project">
      <h3>Your own for this project, kept in your settings</h3>
      <div className="card rows rule-lists">
        <List
          file={project}
          kind="allow"
          filter=""
          rules={{ deny: [], ask: [], allow: allow ?? [] }}
          locked={broken !== null}
          onChange={change}
        />
      </div>
    </section>
  );
}

function List({ file, kind, filter, rules, locked, onChange }: Props & { kind: RuleKind; filter: string }) {
  const [limit, setLimit] = useState(FIRST_PAGE);
  const [editing, setEditing] = useKept<string | undefined>(`editing ${kind} rule ${file}`, undefined);
  const [removed, setRemoved] = useKept<string[]>(`removed ${kind} rules ${file}`, []);
  const forget = (rule: string) => setRemoved((all) => all.filter((other) => other !== rule));
  const { label, icon: Icon } = DECISIONS[kind];
  const found = [...new Set(rules[kind])].filter((rule) => rule.toLowerCase().includes(filter)).reverse();

  async function replace(old: string, to: RuleKind, rule: string) {
    const saved = await onChange({ type: "remove", kind, rule: old }, { type: "add", kind: to, rule });
    if (saved) setEditing(undefined);
    return saved;
  }

  // The rule is listed as removed before the call, since the reply can be lost. That row is hidden while the rule
  // still exists.
  function remove(rule: string) {
    setRemoved((all) => [...new Set([rule, ...all])].slice(0, REMOVED_KEPT));
    void onChange({ type: "remove", kind, rule });
  }

  async function undo(rule: string) {
    if (await onChange({ type: "add", kind, rule })) forget(rule);
  }

  return (
    <section className="rule-list" aria-label={`${label} rules`}>
      <h3 className="decided" data-decision={kind}>
        <Icon />
        {label}
        {found.length > 0 && <span className="muted">{found.length.toLocaleString()}</span>}
      </h3>
      <div>
        {found.length === 0 && (
          <p className="muted">{filter ? "None match." : KINDS.find(({ value }) => value === kind)?.empty}</p>
        )}
        <ul>
          {found.slice(0, limit).map((rule) =>
            rule === editing ? (
              <li key={rule}>
                <RuleForm
                  id={`${kind} rule ${file} ${rule}`}
                  rules={rules}
                  editing={{ kind, rule, onCancel: () => setEditing(undefined) }}
                  onSave={(to, text) => replace(rule, to, text)}
                />
              </li>
            ) : (
              <li key={rule} className="rule reveals">
                <code>
                  <Visible text={rule} />
                </code>
                {!locked && (
                  <span className="revealed">
                    <IconButton icon={Pencil} label={`Edit ${rule}`} onClick={() => setEditing(rule)} />
                    <IconButton icon={Trash2} label={`Remove ${rule}`} onClick={() => remove(rule)} />
                  </span>
                )}
              </li>
            ),
          )}
          {removed
            .filter((rule) => !rules[kind].includes(rule))
            .map((rule) => (
              <Removed key={rule} rule={rule} onUndo={() => undo(rule)} onForget={() => forget(rule)} />
            ))}
        </ul>
        {found.length > limit && (
          <button className="link" onClick={() => setLimit(limit + NEXT_PAGE)}>
            Show more ({(found.length - limit).toLocaleString()})
          </button>
        )}
      </div>
    </section>
  );
}
