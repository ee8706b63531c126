"""The llm extractor, against a mock endpoint on loopback."""

import json
import logging
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from causegraph import Document, Extractor
from causegraph.errors import ModelError
from causegraph.models.llm import KEY_VARIABLE, read_reply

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
            mock.open += 1
            mock.most_open = max(mock.most_open, mock.open)
            reply = mock.replies.pop(0) if mock.replies else GOOD
        time.sleep(0.03)
        with mock.lock:
            mock.open -= 1
        failed = isinstance(reply, int)
        self.send_response(reply if failed else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        answer = (
            {"error": f"bad {key}"} if failed else {"choices": [{"message": {"content": reply}}]}
        )
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(extractor):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(requests=[], replies=[], open=0, most_open=0, lock=threading.Lock())
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.llm = Extractor(name="llm", endpoint=server.url, llm_model="m", concurrency=2)
        server.llm.network = extractor.network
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
    assert mock.llm([KILN])[0].edges and len(mock.requests) == 5


def test_a_document_with_no_readable_reply_fails_alone(mock):
    mock.replies += ["[]"] * 3
    errors = []
    assert mock.llm([KILN], errors.append) == [] and "kiln: " in str(errors[0])
    assert mock.llm([KILN])[0].edges


def test_a_cut_off_reply_keeps_its_complete_links():
    assert [link.cause for link in read_reply(GOOD[:-30])] == ["thermostat stuck"]


def test_concurrency_is_bounded(mock):
    assert len(mock.llm([KILN] * 8)) == 8
    assert mock.most_open <= 2


@pytest.mark.parametrize(("status", "cure"), [(401, KEY_VARIABLE), (404, "--llm"), (429, "--conc")])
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
