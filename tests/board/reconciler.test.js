import assert from "node:assert/strict";
import { test } from "node:test";

import { Reconciler } from "../../cutline/board/js/reconciler.js";

const spec = (...controls) => ({
  controls: controls.map((values) => ({ values })),
  starts: controls.map((values) => values[0]),
});
const ONE = spec([1, 2, 3, 4]);
const header = (id, revision, ...values) => ({ id, revision, values: values.length ? values : null });
const nextTask = () => new Promise(setImmediate);

/** A reconciler over stand-in boards, and the hand that moves them. */
function page(memory = {}) {
  const [mounted, sent] = [[], []];
  const mount = (_, starts, commit) => {
    let [values, released, release] = [starts, Promise.resolve(), () => {}];
    mounted.push({
      values: () => values,
      released: () => released,
      moveTo: (to) => (values = to),
      destroy() {
        this.isDestroyed = true;
      },
      grab: () => (released = new Promise((resolve) => (release = resolve))),
      release: () => release(),
      commit,
      drag(...to) {
        values = to;
        commit("threshold", to[0]);
        release();
      },
    });
    return mounted.at(-1);
  };
  const reconciler = new Reconciler({ mount, memory, send: (message) => sent.push(message) });
  const receive = (head, body = ONE) => reconciler.receive(head, async () => body);
  return { reconciler, mounted, sent, receive, at: () => mounted.at(-1).values() };
}

test("a board starts where Python says, or else at its own start", async () => {
  for (const [head, start] of [
    [header("a", 0, 3), 3],
    [header("a", 0), 1],
  ]) {
    const { receive, at } = page();
    await receive(head);
    assert.deepEqual(at(), [start]);
  }
});

test("an echo neither mounts the board again nor pulls a drag back", async () => {
  const { receive, mounted, sent, at } = page();
  await receive(header("a", 7, 2));
  mounted[0].drag(4);
  await receive(header("a", 7, 2));
  assert.deepEqual([mounted.length, at()], [1, [4]]);
  assert.deepEqual(sent, [{ name: "threshold", value: 4, revision: 7 }]);
});

test("a new revision moves the control, but only once the hand has let go", async () => {
  const { receive, mounted, at } = page();
  await receive(header("a", 0, 2));
  mounted[0].grab();
  const waiting = receive(header("a", 1, 3));
  await nextTask();
  assert.deepEqual(at(), [2]);
  mounted[0].release();
  await waiting;
  assert.deepEqual(at(), [3]);
});

for (const id of ["a", "b"]) {
  test(`a drag that ends while header ${id} waits wins over it`, async () => {
    const { receive, mounted, sent, at } = page();
    await receive(header("a", 0, 2));
    mounted[0].grab();
    const waiting = receive(header(id, 1, 3));
    await nextTask();
    mounted[0].drag(4);
    await waiting;
    assert.deepEqual([at(), sent[0].revision], [[4], 0]);
  });
}

test("a new spec keeps each control's place if it still has that stop", async () => {
  const { receive, mounted, at } = page();
  await receive(header("a", 0, 1, 5), spec([1, 2], [5, 6]));
  mounted[0].drag(2, 6);
  await receive(header("b", 0, 1, 7), spec([1, 2], [5, 7]));
  assert.deepEqual([mounted[0].isDestroyed, at()], [true, [2, 7]]);
});

test("a drag outlasts its board's element, under the same header alone", async () => {
  const memory = {};
  const first = page(memory);
  await first.receive(header("a", 0, 2));
  first.mounted[0].drag(4);
  for (const [revision, start] of [
    [0, 4],
    [1, 2],
  ]) {
    const next = page(memory);
    await next.receive(header("a", revision, 2));
    assert.deepEqual(next.at(), [start]);
  }
});

test("typed text is no drag, so Python's answer to it moves the control", async () => {
  const { receive, mounted, at } = page();
  await receive(header("a", 0, 2));
  mounted[0].grab();
  const waiting = receive(header("a", 1, 3));
  await nextTask();
  mounted[0].commit("threshold", "3");
  mounted[0].release();
  await waiting;
  assert.deepEqual(at(), [3]);
});

test("headers apply in order, and one that fails does not block the next", async () => {
  const { reconciler, receive, at } = page();
  const slow = reconciler.receive(header("a", 0, 2), () => nextTask().then(() => ONE));
  const broken = reconciler.receive(header("b", 1, 3), () => Promise.reject(new Error("broken")));
  await Promise.all([slow, assert.rejects(broken, /broken/), receive(header("c", 2, 4))]);
  assert.deepEqual(at(), [4]);
});
