// A stand-in for GitHub, which the real `gh` reaches through a socket in the world's folder. The project is a clone
// of acme/shop there, and the person is `me`. Branches and merges are real, in bare repositories that git's
// `insteadOf` puts in the place of the host.

import { expect } from "@playwright/test";
import type { World } from "../support/index.ts";
import { resolvers } from "./resolvers.ts";
import { Server, TOKEN } from "./server.ts";

export interface Said {
  body: string;
  /** Null for an account that has been deleted. */
  author?: string | null;
  isMinimized?: boolean;
}

export interface Issue {
  number: number;
  title: string;
  body: string;
  author: string;
  comments: Said[];
}

export interface Thread {
  path: string;
  line?: number;
  startLine?: number;
  originalLine?: number;
  isResolved?: boolean;
  hunk?: string;
  comments: Said[];
}

export interface Pull extends Issue {
  /** Of the repository that has the branch. */
  owner: string;
  branch: string;
  base: string;
  state: "OPEN" | "CLOSED" | "MERGED";
  draft: boolean;
  reviews: (Said & { state: string })[];
  threads: Thread[];
}

export interface Check {
  name: string;
  /** Absent while it runs. */
  conclusion?: "SUCCESS" | "FAILURE";
  /** A job of Actions, unless it is another app's run, or a plain status. */
  kind?: "job" | "run" | "status";
  log?: string[];
  report?: string;
}

const FIRST_JOB = 41_000_000_000;

export class GitHub {
  readonly server = new Server({ root: () => resolvers(this), log: (job) => this.#log(job) });
  readonly issues: Issue[] = [];
  readonly pulls: Pull[] = [];
  templates: Record<string, string> = {};
  /** The checks of a commit, as they stand now. */
  checks: (commit: string) => Check[] = () => [];
  /** Why the base's rules refuse a merge. */
  protection?: string;
  #runs: Check[] = [];

  private constructor(
    private world: World,
    readonly host: string,
  ) {}

  static async open(world: World, host = "github.com") {
    const github = new GitHub(world, host);
    const socket = `${world.root}/github.sock`;
    await github.server.listen(socket);
    world.provide("gh");
    world.write(`${world.home}/.config/gh/config.yml`, `version: "1"\nhttp_unix_socket: ${socket}\n`);
    github.signIn();
    world.git("config", "--global", `url.${world.root}/github/.insteadOf`, `https://${host}/`);
    world.git("clone", "--quiet", "--bare", ".", github.#folder("acme"));
    world.writeScript(
      `${github.#folder("acme")}/hooks/post-receive`,
      `while read old new ref; do
  case $old in *[!0]*) ;; *)
    echo "Create a pull request for '\${ref#refs/heads/}' on GitHub by visiting:"
    echo "     https://${host}/acme/shop/pull/new/\${ref#refs/heads/}"
  esac
done`,
    );
    world.git("remote", "add", "--fetch", "origin", `https://${host}/acme/shop.git`);
    world.git("branch", "--set-upstream-to=origin/main");
    return github;
  }

  close() {
    this.server.close();
    expect(this.server.faults, "what did not fit GitHub's schema").toEqual([]);
  }

  signIn() {
    this.world.write(this.#hostsFile, `${this.host}:\n  user: me\n  oauth_token: ${TOKEN}\n`);
  }

  signOut() {
    this.world.remove(this.#hostsFile);
  }

  /** The names of the requests since this was last called. */
  takeRequests() {
    return this.server.requests.splice(0).map(({ name }) => name);
  }

  /** Gives its link. */
  addIssue(issue: Partial<Issue>) {
    const added = { ...this.#newIssue(), ...issue };
    this.issues.push(added);
    return `https://${this.host}/acme/shop/issues/${added.number}`;
  }

  addPull(pull: Partial<Pull> & { branch: string }) {
    const usual = { author: "me", owner: "acme", base: "main", state: "OPEN", draft: false } as const;
    const added: Pull = { ...this.#newIssue(), ...usual, reviews: [], threads: [], ...pull };
    this.pulls.push(added);
    this.headOf(added);
    return added;
  }

  linkOf({ number }: Pull) {
    return `https://${this.host}/acme/shop/pull/${number}`;
  }

  fork(owner: string) {
    this.world.git("clone", "--quiet", "--bare", this.#folder("acme"), this.#folder(owner));
  }

  /** As somebody else would, from a clone of their own. A file that starts with `#!` is made executable. */
  commit(branch: string, files: Record<string, string>, owner = "acme") {
    const { world } = this;
    const clone = `${world.outside}/clone`;
    world.remove(clone);
    world.git("clone", "--quiet", this.#folder(owner), clone);
    world.git("-C", clone, "checkout", "-B", branch, this.tip(branch, owner) ?? "HEAD");
    for (const [path, text] of Object.entries(files)) world.write(`${clone}/${path}`, text);
    for (const [path, text] of Object.entries(files))
      world.git("-C", clone, "add", `--chmod=${text.startsWith("#!") ? "+" : "-"}x`, path);
    world.git("-C", clone, "commit", "--message=Somebody's work");
    world.git("-C", clone, "push", "--quiet", "origin", branch);
  }

  git(owner: string, ...args: string[]) {
    return this.world.git("--git-dir", this.#folder(owner), ...args).trimEnd();
  }

  tip(branch: string, owner = "acme") {
    return this.git(owner, "for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`) || undefined;
  }

  read(commit: string, path: string) {
    return this.git("acme", "show", `${commit}:${path}`);
  }

  /** While it is open, it follows its branch. */
  headOf({ number, state, owner, branch }: Pull) {
    const ref = `refs/pull/${number}/head`;
    const head = () => this.git("acme", "for-each-ref", "--format=%(objectname)", ref);
    const [known, tip] = [head(), this.tip(branch, owner)];
    if (known && (state !== "OPEN" || known === tip)) return known;
    this.git("acme", "fetch", "--quiet", this.#folder(owner), `+refs/heads/${branch}:${ref}`);
    return head();
  }

  merge(pull: Pull, method = "SQUASH") {
    const [base, head] = [this.tip(pull.base)!, this.headOf(pull)];
    const tree = this.git("acme", "merge-tree", "--write-tree", base, head);
    const parents = method === "MERGE" ? ["-p", base, "-p", head] : ["-p", base];
    const commit = this.git("acme", "commit-tree", tree, ...parents, "-m", `${pull.title} (#${pull.number})`);
    this.git("acme", "update-ref", `refs/heads/${pull.base}`, commit);
    pull.state = "MERGED";
  }

  idOf(check: Check) {
    return FIRST_JOB + this.#runs.push(check) - 1;
  }

  checkWithId(id: number): Check | undefined {
    return this.#runs[id - FIRST_JOB];
  }

  #log(job: number) {
    const lines = this.checkWithId(job)?.log;
    const all = lines && [...lines, "##[error]Process completed with exit code 1.", "Post job cleanup."];
    return all?.map((line) => `2026-03-01T10:00:00.0000000Z ${line}\n`).join("");
  }

  #newIssue(): Issue {
    const number = this.issues.length + this.pulls.length + 1;
    return { number, title: "A change", body: "", author: "octo", comments: [] };
  }

  #folder(owner: string) {
    return `${this.world.root}/github/${owner}/shop.git`;
  }

  get #hostsFile() {
    return `${this.world.home}/.config/gh/hosts.yml`;
  }
}

export const withGitHub = async ({ world }: { world: World }, use: (github: GitHub) => Promise<void>) => {
  const github = await GitHub.open(world);
  await use(github);
  github.close();
};
