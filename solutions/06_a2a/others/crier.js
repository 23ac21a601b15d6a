// An agent on the official JavaScript SDK, with no model: node crier.js
// It listens on PORT, or on any free port, and delivers its answer in two chunks.
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { UserBuilder, agentCardHandler, jsonRpcHandler } from "@a2a-js/sdk/server/express";
import express from "express";

const executor = {
  async execute({ taskId, contextId, userMessage }, bus) {
    const state = (name) => ({ contextId, status: { state: `TASK_STATE_${name}` } });
    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, ...state("SUBMITTED") })));
    [userMessage.parts[0].content.value.toUpperCase(), "!"].forEach((text, index) => {
      const artifact = { artifactId: "a", parts: [{ text }] };
      const chunk = TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact, append: index > 0 });
      bus.publish(AgentEvent.artifactUpdate(chunk));
    });
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, ...state("COMPLETED") })));
    bus.finished();
  },
  async cancelTask() {},
};

const app = express();
const server = app.listen(Number(process.env.PORT ?? 0), "127.0.0.1", () => {
  const url = `http://127.0.0.1:${server.address().port}`;
  const card = AgentCard.fromJSON({
    name: "Town Crier",
    description: "Shout a text.",
    version: "1",
    supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: { streaming: true },
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [{ id: "shout", name: "Shout", description: "Say it loudly.", tags: ["text"] }],
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }));
  app.use("/rpc", jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  console.log(url);
});
