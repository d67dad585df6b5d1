import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { coalesce } from "./coalesce";
import { Connection } from "./connection";
import { DISCONNECTED, UNANSWERED } from "./errors";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function setUp({ far = false } = {}) {
  const transport = { far, connect: vi.fn(async () => {}), call: vi.fn(async () => ({ run: "first" })) };
  const watcher = { open: vi.fn(async () => {}), event: vi.fn(), failed: vi.fn() };
  return {
    transport,
    watcher,
    host: new Connection(transport),
    listener: () => transport.connect.mock.lastCall[0],
  };
}

test("a lost link is retried ever more slowly, and streams then reopen under new ids", async () => {
  const { transport, watcher, host, listener } = setUp();
  host.watch(watcher);
  await host.connect();
  transport.connect.mockRejectedValueOnce(DISCONNECTED);
  listener().lost();
  await vi.advanceTimersByTimeAsync(74);
  expect(host.link.getState().status).toBe("offline");
  await vi.advanceTimersByTimeAsync(1);

  listener().event(0, "stale");
  listener().event(1, "fresh");
  expect(watcher.event.mock.calls).toEqual([["fresh"]]);
  expect(vi.getTimerCount()).toBe(0);
});

test("a far link that goes silent is given up, and what the person said is sent again under the same key", async () => {
  const { transport, host } = setUp({ far: true });
  await host.connect();
  transport.call.mockImplementation(() => new Promise(() => {}));
  const sent = host.call("send_message", {});
  const raised = expect(host.call("set_session_mode", {})).rejects.toEqual(UNANSWERED);
  await vi.advanceTimersByTimeAsync(6000);
  expect(host.link.getState().status).toBe("offline");
  await raised;

  transport.call.mockResolvedValue({ run: "first" });
  await vi.advanceTimersByTimeAsync(25);
  await sent;
  const [first, again] = transport.call.mock.calls.filter(([command]) => command === "send_message");
  expect([first[2], again[2]]).toEqual([expect.any(String), first[2]]);
});

test("an upload is given time before its link is given up", async () => {
  const { transport, host } = setUp({ far: true });
  await host.connect();
  transport.call.mockImplementation(() => new Promise(() => {}));
  void host.call("add_image", { base64: "a".repeat(1_000_000) });
  await vi.advanceTimersByTimeAsync(25_000);
  expect(host.link.getState().status).toBe("online");
  await vi.advanceTimersByTimeAsync(5000);
  expect(host.link.getState().status).toBe("offline");
});

test("a far link that answers is kept", async () => {
  const { transport, host } = setUp({ far: true });
  await host.connect();
  await vi.advanceTimersByTimeAsync(600_000);
  expect(transport.connect).toHaveBeenCalledTimes(1);
});

test("a call is not sent again to a host that has restarted", async () => {
  const { transport, host, listener } = setUp();
  await host.connect();
  transport.call.mockImplementationOnce(() => new Promise(() => {})).mockResolvedValue({ run: "another" });
  const sent = expect(host.call("send_message", {})).rejects.toEqual(UNANSWERED);
  listener().lost();
  await vi.runAllTimersAsync();
  await sent;
  expect(transport.call.mock.calls.map(([command]) => command)).toEqual(["hello", "send_message", "hello"]);
});

test("a refused link is not retried", async () => {
  const { transport, host } = setUp();
  transport.connect.mockRejectedValue({ code: "forbidden", message: "No." });
  await host.connect();
  expect([host.link.getState().status, vi.getTimerCount()]).toEqual(["refused", 0]);
});

test("a stream is closed only once it has opened, so that the two calls cannot cross", async () => {
  const { transport, watcher, host } = setUp();
  await host.connect();
  let opened;
  watcher.open.mockReturnValue(new Promise((resolve) => (opened = resolve)));
  host.watch(watcher)();
  await vi.runAllTimersAsync();
  expect(transport.call).toHaveBeenCalledTimes(1);
  opened();
  await vi.runAllTimersAsync();
  expect(transport.call).toHaveBeenLastCalledWith("unwatch", { stream: 0 }, undefined);
});

test("what is pushed during a call goes in one later call, even if the first fails", async () => {
  const send = vi.fn().mockRejectedValueOnce(DISCONNECTED).mockResolvedValue(null);
  const push = coalesce(send, (waiting, next) => waiting + next);
  await Promise.all([..."keys"].map(push));
  expect(send.mock.calls).toEqual([["k"], ["eys"]]);
});
