"""The llm extractor, against a mock endpoint on loopback."""

import json
import logging
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from helpers import link

from causegraph import Document, Extractor
from causegraph.errors import ModelError
from causegraph.models.llm.endpoint import KEY_VARIABLE

KILN = Document(id="kiln", text="The kiln cracked because the thermostat stuck.")


def graph(*pairs):
    usual = {"cause_kind": "event", "relation": "ENABLES", "effect_kind": "event"}
    links = [{"cause": a, "effect": b, "status": "asserted"} | usual for a, b in pairs]
    return json.dumps({"links": links})


GOOD = graph(("thermostat stuck", "kiln cracks"), ("an earthquake", "kiln cracks"))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock, key = self.server, self.headers["Authorization"]
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with mock.lock:
            mock.requests.append((self.path, key, body))
            mock.headers.append(str(self.headers))
            mock.open += 1
            mock.most_open = max(mock.most_open, mock.open)
            reply = mock.replies.pop(0) if mock.replies else GOOD
        reply = mock.answer(body) or reply
        time.sleep(0.03)
        with mock.lock:
            mock.open -= 1
        if isinstance(reply, int):
            reply = reply, f"bad {key}"
        status, content, *ending = reply if isinstance(reply, tuple) else (200, reply, "stop")
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        answer = {"error": {"message": content}}
        if status == 200:
            answer = {"choices": [{"message": {"content": content}, "finish_reason": ending[0]}]}
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(extractor):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(requests=[], replies=[], open=0, most_open=0, lock=threading.Lock())
        vars(server).update(headers=[], answer=lambda body: None)
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.llm = Extractor(name="llm", endpoint=server.url, llm_model="m", concurrency=2)
        server.llm.networks.ilif = extractor.networks.ilif
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_links_are_grounded_and_an_invented_node_is_dropped(mock, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-host")
    [result] = mock.llm([KILN])
    [edge], names = result.edges, {node.id: node for node in result.nodes}
    assert names[edge.target].mentions[0].of(KILN.text) == "cracked"
    assert (edge.extractors, edge.evidence[0].of(KILN.text)) == (["llm"], KILN.text)
    [(path, key, body)] = mock.requests
    assert (path, body["response_format"]["type"]) == ("/v1/chat/completions", "json_schema")
    assert "for-another-host" not in key


def test_rate_limits_and_broken_replies_are_retried(mock):
    mock.replies += [429, 503, "Sure! Here is", None]
    [result] = mock.llm([KILN])
    assert link(result, "stuck", "crack").confidence is None
    assert (len(result.edges), len(mock.requests)) == (1, 5)


def test_a_document_with_no_readable_reply_fails_alone(mock):
    mock.replies += ["[]"] * 3
    errors = []
    assert mock.llm([KILN], errors.append) == [] and "kiln: " in str(errors[0])
    assert mock.llm([KILN])[0].edges


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, '{"links": [', "length"), "cut off"),
        ((200, GOOD[:-30], "length"), "cut off"),
        ((200, '{"links": [', None), "not graphs"),
        ((200, '{"links": []}', "content_filter"), "filter"),
        ((400, "The prompt breaks our policy."), "breaks our policy"),
    ],
)
def test_a_cut_off_or_refused_document_fails_and_the_others_go_on(mock, reply, cause):
    mock.answer = lambda body: "tank" in body["messages"][-1]["content"] and reply
    errors = []
    [result] = mock.llm([Document(id="tank", text="The tank burst."), KILN], errors.append)
    assert (result.id, len(result.edges)) == ("kiln", 1)
    assert [str(error).startswith("tank: ") and cause in str(error) for error in errors] == [True]


@pytest.mark.parametrize("reply", [(200, "{", "length"), (400, "Over the context length.")])
def test_a_text_that_is_too_much_for_the_model_is_asked_about_in_parts(mock, reply):
    mock.answer = lambda body: len(body["messages"][-1]["content"]) > 500 and reply
    [result] = mock.llm([Document(id="long", text="The yard was quiet. " * 30 + KILN.text)])
    assert [edge.evidence[0].of(result.text) for edge in result.edges] == [KILN.text]


def test_settings_that_a_model_rejects_are_replaced_once(mock):
    def answer(body):
        for name in {"max_tokens", "temperature"} & set(body):
            return 400, f"Unsupported parameter: '{name}' is not supported with this model."

    mock.answer = answer
    assert mock.llm([KILN])[0].edges and mock.llm([KILN])[0].edges
    assert len(mock.requests) == 4 and mock.requests[-1][2]["max_completion_tokens"]


def test_an_endpoint_keeps_its_query_and_gets_nothing_meant_for_openai(mock, monkeypatch):
    for name in "ORG_ID", "PROJECT_ID", "API_KEY", "ADMIN_KEY":
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nAuthorization: private")
    llm = Extractor(name="llm", endpoint=f"{mock.url}?api-version=7", llm_model="m")
    llm.networks.ilif = mock.llm.networks.ilif
    assert llm([KILN])[0].edges
    assert mock.requests[0][0] == "/v1/chat/completions?api-version=7"
    assert "private" not in mock.headers[0]


def test_concurrency_is_bounded(mock):
    both_open = threading.Barrier(2, timeout=20)
    mock.answer = lambda body: both_open.wait() and None
    assert [len(graph.edges) for graph in mock.llm([KILN] * 8)] == [1] * 8
    assert mock.most_open == 2


@pytest.mark.parametrize(
    ("status", "cure"), [(401, KEY_VARIABLE), (404, "llm_model"), (429, "conc")]
)
def test_a_refusal_is_explained_without_the_key(mock, monkeypatch, caplog, status, cure):
    monkeypatch.setenv(KEY_VARIABLE, "sk-secret")
    mock.replies += [status] * 10
    with caplog.at_level(logging.DEBUG), pytest.raises(ModelError, match=cure) as raised:
        mock.llm([KILN])
    assert mock.requests[0][1] == "Bearer sk-secret"
    assert "sk-secret" not in str(raised.value) + caplog.text + json.dumps(mock.llm.provenance)


def test_nothing_is_sent_unless_an_endpoint_is_named(mock, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", mock.url)
    result = cli("extract", "-", "--extractor", "llm", "--llm-model", "m", input=KILN.text)
    assert result.exit_code == 1 and "--endpoint" in result.stderr
    assert mock.requests == []
