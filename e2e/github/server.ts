// The HTTP side of the stand-in for GitHub: sign-in, the quota, outages and logs. Each query is validated and run
// against GitHub's published schema, so neither a request nor a reply can have a shape that GitHub's could not.

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import type { GraphQLScalarType, GraphQLSchema, IntrospectionQuery } from "graphql";

export const TOKEN = "dummy-token";
const QUOTA = 5000;

let published: Promise<GraphQLSchema> | undefined;

async function loadSchema() {
  const [{ buildClientSchema }, { schema }] = await Promise.all([
    import("graphql"),
    import("@octokit/graphql-schema"),
  ]);
  const built = buildClientSchema(schema.json as IntrospectionQuery, { assumeValid: true });
  // GitHub's ids of jobs have outgrown the 32 bits that its schema gives them.
  (built.getType("Int") as GraphQLScalarType).serialize = (value) => value;
  return built;
}

/** An error of one field. GitHub gives each a `type` beside its message. */
export const refusal = (type: string, message: string) =>
  Object.assign(new Error(message), { extensions: { type } });

/** A list in pages, with GitHub's limit on their size. */
export function paged<Entry>(entries: Entry[]) {
  return ({ first, last, after }: { first?: number; last?: number; after?: string | null }) => {
    const start = last ? Math.max(0, entries.length - last) : Number(atob(after ?? ""));
    const size = first ?? last;
    return {
      totalCount: entries.length,
      nodes() {
        if (!size || size > 100) throw refusal("EXCESSIVE_PAGINATION", "Ask for 1 to 100 records.");
        return entries.slice(start, start + size);
      },
      pageInfo: { hasNextPage: start + size! < entries.length, endCursor: btoa(`${start + size!}`) },
    };
  };
}

interface Data {
  /** The resolvers of queries and mutations. */
  root(): object;
  log(job: number): string | undefined;
}

export class Server {
  /** Every request that has come, whatever became of it. `name` is a query's or a mutation's, or a path. */
  readonly requests: { host: string; name: string }[] = [];
  /** Queries that the schema does not allow, and replies that did not fit it. */
  readonly faults: string[] = [];
  remaining = QUOTA;
  trouble?: "burst" | "outage" | "revoked";
  #server = createServer((request, response) => void this.#answer(request, response));

  constructor(private data: Data) {}

  async listen(socket: string) {
    await (published ??= loadSchema());
    await once(this.#server.listen(socket), "listening");
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const { url = "", headers } = request;
    const asked = (request.method === "POST" ? await json(request).catch(() => ({})) : {}) as {
      query?: string;
      variables?: Record<string, unknown>;
    };
    const named = /^query (\w+)|done: (\w+)/.exec(asked.query ?? "");
    this.requests.push({ host: headers.host!, name: named?.[1] ?? named?.[2] ?? url });

    const send = (status: number, body: unknown, more = {}) => {
      response.writeHead(status, {
        "content-type": "application/json; charset=utf-8",
        "x-ratelimit-limit": QUOTA,
        "x-ratelimit-remaining": this.remaining,
        "x-ratelimit-reset": Math.floor(Date.now() / 1000) + 20 * 60 - 15,
        ...more,
      });
      response.end(JSON.stringify(body));
    };
    if (url.startsWith("/stored/")) {
      return response
        .writeHead(200, { "content-type": "text/plain" })
        .end(this.data.log(Number(url.slice(8))));
    }
    if (this.trouble === "outage")
      return response.writeHead(502, { "content-type": "text/html" }).end("<html>");
    if (this.trouble === "revoked" || headers.authorization !== `token ${TOKEN}`)
      return send(401, { message: "Bad credentials" });
    if (this.trouble === "burst")
      return send(403, { message: "You have exceeded a secondary rate limit." }, { "retry-after": 120 });

    const job = /^(?:\/api\/v3)?\/repos\/acme\/shop\/actions\/jobs\/(\d+)\/logs$/.exec(url)?.[1];
    if (job && this.data.log(Number(job)) !== undefined)
      return response.writeHead(302, { location: `https://logs.example.com/stored/${job}` }).end();
    if (!url.endsWith("/graphql")) return send(404, { message: "Not Found" });
    if (this.remaining === 0)
      return send(200, { errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded." }] });

    this.remaining--;
    const { graphql } = await import("graphql");
    const { data, errors } = await graphql({
      schema: await published!,
      source: asked.query ?? "",
      variableValues: asked.variables,
      rootValue: this.data.root(),
    });
    const listed = errors?.map(({ extensions: { type }, path, message }) => ({ type, path, message }));
    for (const { type, message } of listed ?? [])
      if (!type || type === "EXCESSIVE_PAGINATION") this.faults.push(message);
    send(200, { data, errors: listed });
  }
}
