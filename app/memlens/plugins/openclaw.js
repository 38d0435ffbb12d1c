// The tools are OpenClaw's own kind, and not MCP's. It takes every MCP result for text from the
// network, and would stop loading a MEMORY.md that the agent edited in the same turn.
import { execFile, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const setup = JSON.parse(readFileSync(new URL("memlens.json", import.meta.url), "utf8"));
const env = { ...process.env, ...setup.variables };
const WRITERS = ["write", "edit", "apply_patch", "exec"];
const MINUTES = 60_000;
// The gateway and each agent load this file anew.
const { servers, notices } = (globalThis[Symbol.for("memlens")] ??= { servers: new Map(), notices: new Map() });

function start(folder) {
  const [program, ...options] = setup.server;
  const child = spawn(program, [...options, "-w", folder], { env, stdio: ["pipe", "pipe", "ignore"] });
  const waiting = new Map();
  let count = 0;
  let idle;
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const end = () => {
    if (servers.get(folder) === server) servers.delete(folder);
    for (const answer of waiting.values()) answer({ error: { message: "memlens did not answer." } });
    child.kill();
  };
  const ask = async (method, params) => {
    const id = ++count;
    clearTimeout(idle);
    const limit = setTimeout(end, 5 * MINUTES);
    const reply = await new Promise((answer) => (waiting.set(id, answer), send({ id, method, params })));
    waiting.delete(id);
    clearTimeout(limit);
    clearTimeout(idle);
    idle = setTimeout(end, 15 * MINUTES).unref();
    if (reply.error) throw new Error(reply.error.message);
    return reply.result;
  };
  child.on("error", end).on("exit", end).stdin.on("error", end);
  createInterface(child.stdout).on("line", (line) => {
    try {
      const reply = JSON.parse(line);
      waiting.get(reply.id)?.(reply);
    } catch {}
  });
  for (const handle of [child, child.stdin, child.stdout]) handle.unref?.();
  const client = { name: "openclaw", version: "1" };
  const server = ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: client })
    .then(() => (send({ method: "notifications/initialized" }), ask));
  servers.set(folder, server);
  return server;
}

function toolFor(context, { name, description, parameters }) {
  if (context.senderIsOwner === false || context.sandboxed || !context.workspaceDir) return null;
  return {
    name: `memlens_${name}`,
    label: `memlens ${name}`,
    description,
    parameters,
    async execute(_, given) {
      const ask = await (servers.get(context.workspaceDir) ?? start(context.workspaceDir));
      const { content, isError } = await ask("tools/call", { name, arguments: given });
      if (isError) throw new Error(content[0].text);
      return { content, details: {} };
    },
  };
}

// It gives what to tell the owner, and never fails.
function hook(api, context, event) {
  const [program, ...options] = setup.hook;
  return new Promise((done) => {
    const workspace = api.runtime.agent.resolveAgentWorkspaceDir(api.config, context.agentId ?? "main");
    const child = execFile(program, options, { env, timeout: 20_000 }, (_, out) => done(out));
    child.stdin.on("error", () => {}).end(JSON.stringify({ ...event, workspace }));
  })
    .then((out) => JSON.parse(out).systemMessage)
    .catch(() => "");
}

// Memory is not for a group's eyes, so there a hook only keeps a version.
const isPrivate = (key = "") => /^agent:[^:]+:(main|(.+:)?direct:.+)$/.test(key);

export default {
  id: "memlens",
  register(api) {
    for (const tool of setup.tools) {
      api.registerTool((context) => toolFor(context, tool), { name: `memlens_${tool.name}` });
    }
    const look = (context, event) => {
      const key = context.sessionKey;
      const earlier = notices.get(key) ?? Promise.resolve([]);
      const next = earlier.then(async (told) => [
        ...told,
        await hook(api, context, { ...event, silent: !isPrivate(key) }),
      ]);
      if (isPrivate(key)) notices.set(key, next);
    };
    api.on("session_start", (_, context) => look(context, { hook_event_name: "SessionStart" }));
    api.on("after_tool_call", ({ toolName, params }, context) => {
      if (WRITERS.includes(toolName)) look(context, { hook_event_name: "PostToolUse", tool_input: params });
    });
    api.on("reply_payload_sending", async ({ payload, kind, sessionKey }) => {
      const pending = notices.get(sessionKey);
      if (kind !== "final" || !pending || !payload.text) return;
      // A look that takes longer is told with the next reply.
      const told = await Promise.race([pending, new Promise((late) => setTimeout(late, 1000))]);
      if (!told || notices.get(sessionKey) !== pending) return;
      notices.delete(sessionKey);
      return { payload: { ...payload, text: [payload.text, ...told].filter(Boolean).join("\n\n") } };
    });
  },
};
