// The stand-in's issues and pull requests, as the fields of GitHub's schema.

import type { Check, GitHub, Issue, Pull, Said } from "./github.ts";
import { paged, refusal } from "./server.ts";

const user = (login: string | null) => login && { __typename: "User", login };
const said = ({ author = "octo", ...rest }: Said) => ({ author: user(author), isMinimized: false, ...rest });
const notFound = (what: string) => refusal("NOT_FOUND", `Could not resolve to ${what}.`);
const unprocessable = (message: string) => refusal("UNPROCESSABLE", message);

type Input<Fields> = { input: Fields };
type Filter = { headRefName?: string; baseRefName?: string; states?: string[]; first?: number };

export function resolvers(github: GitHub) {
  function check(it: Check) {
    const { name, conclusion, kind = "job", report } = it;
    const url = `https://ci.example.com/${encodeURIComponent(name)}`;
    if (kind === "status") {
      const state = conclusion ?? "PENDING";
      return { __typename: "StatusContext", context: name, state, description: report, targetUrl: url };
    }
    const databaseId = github.idOf(it);
    const workflowRun = kind === "job" ? { event: "pull_request", workflow: { name: "CI" } } : null;
    const note = { path: "cart.ts", message: report, location: { start: { line: 2 } } };
    return {
      __typename: "CheckRun",
      id: `CR_${databaseId}`,
      databaseId,
      name,
      status: conclusion ? "COMPLETED" : "IN_PROGRESS",
      conclusion,
      detailsUrl: url,
      checkSuite: { workflowRun },
      annotations: paged(report ? [note] : []),
    };
  }

  const issue = ({ number, title, body, author, comments }: Issue, kind = "issues") => ({
    __typename: "Issue",
    number,
    title,
    body,
    url: `https://${github.host}/acme/shop/${kind}/${number}`,
    author: user(author),
    comments: paged(comments.map(said)),
  });

  function pull(it: Pull) {
    const head = () => github.headOf(it);
    function commit() {
      const checks = github.checks(head()).map(check);
      return { statusCheckRollup: checks.length > 0 ? { contexts: paged(checks) } : null };
    }
    function headRef() {
      const oid = github.tip(it.branch, it.owner);
      const associatedPullRequests = (filter: Filter) => pulls({ ...filter, headRefName: it.branch });
      const target = { __typename: "Commit", oid };
      return oid && { id: `REF_${it.number}`, name: it.branch, target, associatedPullRequests };
    }
    const threads = it.threads.map(({ comments, hunk = "@@ -1 +1 @@", ...thread }) => ({
      isResolved: false,
      diffSide: "RIGHT",
      ...thread,
      comments: paged(comments.map((comment) => ({ ...said(comment), diffHunk: hunk }))),
    }));
    return {
      ...issue(it, "pull"),
      __typename: "PullRequest",
      id: `PR_${it.number}`,
      state: it.state,
      closed: it.state !== "OPEN",
      merged: it.state === "MERGED",
      isDraft: it.draft,
      baseRefName: it.base,
      headRefName: it.branch,
      headRefOid: head,
      headRef,
      headRepositoryOwner: user(it.owner),
      headRepository: { name: "shop" },
      isCrossRepository: it.owner !== "acme",
      viewerDidAuthor: it.author === "me",
      viewerCanDeleteHeadRef: it.state !== "OPEN",
      mergeStateStatus: github.protection ? "BLOCKED" : "CLEAN",
      latestReviews: paged(it.reviews.map(said)),
      reviewThreads: paged(threads),
      commits: paged([{ commit }]),
    };
  }

  function pulls({ headRefName, baseRefName, states, first }: Filter) {
    const fits = ({ branch, base, state }: Pull) =>
      branch === (headRefName ?? branch) &&
      base === (baseRefName ?? base) &&
      (states?.includes(state) ?? true);
    return paged(github.pulls.filter(fits).toReversed().map(pull))({ first });
  }

  function numbered(number: number) {
    const found = github.pulls.find((it) => it.number === number);
    if (!found) throw notFound(`a PullRequest with the number of ${number}`);
    return found;
  }
  const byId = (id: string) => numbered(Number(id.split("_")[1]));

  const repository = {
    id: "R_shop",
    mergeCommitAllowed: true,
    squashMergeAllowed: true,
    rebaseMergeAllowed: false,
    viewerDefaultMergeMethod: "SQUASH",
    defaultBranchRef: { name: "main" },
    pullRequestTemplates: Object.entries(github.templates).map(([filename, body]) => ({ filename, body })),
    ref({ qualifiedName }: { qualifiedName: string }) {
      const name = qualifiedName.replace("refs/heads/", "");
      return github.tip(name) && { name };
    },
    pullRequests: pulls,
    pullRequest: ({ number }: { number: number }) => pull(numbered(number)),
    issueOrPullRequest({ number }: { number: number }) {
      const found = github.issues.find((it) => it.number === number);
      return found ? issue(found) : pull(numbered(number));
    },
  };

  return {
    viewer: user("me"),
    repository({ owner, name }: { owner: string; name: string }) {
      if (`${owner}/${name}` !== "acme/shop") throw notFound(`a Repository with the name '${owner}/${name}'`);
      return repository;
    },
    node: ({ id }: { id: string }) => check(github.checkWithId(Number(id.slice(3)))!),

    createPullRequest({
      input: { headRefName, baseRefName: base, title, body, draft },
    }: Input<{ headRefName: string; baseRefName: string; title: string; body: string; draft: boolean }>) {
      const [branch, owner = "acme"] = headRefName.split(":").toReversed();
      if (!github.tip(branch, owner)) throw unprocessable("Head ref must be a branch");
      if (github.pulls.some((it) => it.state === "OPEN" && it.branch === branch && it.owner === owner))
        throw unprocessable(`A pull request already exists for ${owner}:${branch}.`);
      return { pullRequest: pull(github.addPull({ branch, owner, base, title, body, draft })) };
    },
    markPullRequestReadyForReview({ input }: Input<{ pullRequestId: string }>) {
      byId(input.pullRequestId).draft = false;
      return {};
    },
    mergePullRequest({
      input,
    }: Input<{ pullRequestId: string; expectedHeadOid: string; mergeMethod: string }>) {
      const it = byId(input.pullRequestId);
      if (it.draft || it.state !== "OPEN") throw unprocessable("Pull Request is not mergeable");
      if (input.expectedHeadOid !== github.headOf(it)) throw unprocessable("Head branch was modified.");
      if (github.protection) throw unprocessable(github.protection);
      github.merge(it, input.mergeMethod);
      return {};
    },
    deleteRef({ input }: Input<{ refId: string }>) {
      const { owner, branch } = byId(input.refId);
      github.git(owner, "update-ref", "-d", `refs/heads/${branch}`);
      return {};
    },
  };
}
