"""A mock model on loopback, which speaks just enough of each host's protocol."""

import json
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@dataclass
class Call:
    """A reply that calls a tool. Codex's `exec` takes a script in place of named arguments."""

    tool: str
    arguments: dict | str


@dataclass
class Refusal:
    """A reply with the status 400, after which no host waits to try again."""

    message: str


def values_in(tree):
    yield tree
    if isinstance(tree, dict):
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from values_in(branch)


@dataclass
class Request:
    body: dict

    @property
    def text(self):
        """Every string in the request, wherever its protocol puts it."""
        return "\n".join(value for value in values_in(self.body) if isinstance(value, str))

    @property
    def tools(self):
        """The tools on offer. Codex lists some among its messages, so the whole body is read."""
        objects = [value for value in values_in(self.body) if isinstance(value, dict)]
        return [tool for value in objects for tool in value.get("tools") or []]


def anthropic_events(reply, call_id):
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": call_id, "name": reply.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
        reason = "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply}
        reason = "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"of_{call_id}", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_events(reply, call_id):
    if isinstance(reply, Call) and isinstance(reply.arguments, dict):
        namespace, name = reply.tool.split(".")
        item = {
            "type": "function_call",
            "call_id": call_id,
            "namespace": namespace,
            "name": name,
            "arguments": json.dumps(reply.arguments),
        }
    elif isinstance(reply, Call):
        item = {
            "type": "custom_tool_call",
            "call_id": call_id,
            "namespace": "functions",
            "name": reply.tool,
            "input": reply.arguments,
        }
    else:
        content = [{"type": "output_text", "text": reply}]
        item = {"type": "message", "role": "assistant", "content": content}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"of_{call_id}"}},
    ]


def gemini_events(reply, call_id):
    if isinstance(reply, Call):
        part = {"functionCall": {"id": call_id, "name": reply.tool, "args": reply.arguments}}
    else:
        part = {"text": reply}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


PROTOCOLS = {
    "/v1/messages": anthropic_events,
    "/v1/responses": openai_events,
    ":streamGenerateContent": gemini_events,
}


def event_stream(events):
    lines = []
    for event in events:
        if "type" in event:
            lines.append(f"event: {event['type']}\n")
        lines.append(f"data: {json.dumps(event)}\n\n")
    return "".join(lines)


class Handler(BaseHTTPRequestHandler):
    """Any method but POST is refused, and that includes a proxy's CONNECT."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        protocols = [events for ending, events in PROTOCOLS.items() if path.endswith(ending)]
        if not protocols:
            self.send_error(404)
            return
        request = Request(json.loads(body))
        self.server.requests.append(request)
        reply = self.server.script(request)
        if isinstance(reply, Refusal):
            error = {"type": "invalid_request_error", "message": reply.message}
            self.respond(400, "application/json", json.dumps({"type": "error", "error": error}))
        else:
            events = protocols[0](reply, f"call_{len(self.server.requests)}")
            self.respond(200, "text/event-stream", event_stream(events))

    def respond(self, status, content_type, text):
        content = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


class Model(ThreadingHTTPServer):
    """Keeps each request, and answers with what `script` returns: text, a call or a refusal."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.script = lambda request: "Hello."
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()


def play(model, *steps):
    """Gives one reply a request. A step that is a function makes its reply from the request."""
    remaining = iter(steps)

    def script(request):
        step = next(remaining, "Done.")
        return step(request) if callable(step) else step

    model.script = script
