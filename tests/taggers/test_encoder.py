import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from taggers.encoder import download, is_prepared, prepared_path
from taggers.encoder.conversion import _quantise
from taggers.encoder.encoding import Encoder
from taggers.encoder.network import _windows
from taggers.encoder.preparing import install, prepare
from taggers.errors import TaggerError
from tests.taggers import tiny_encoder

FORMS = ["le", "sal", "kokez", "."]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return tiny_encoder.build(tmp_path_factory.mktemp("model"))


@pytest.fixture
def encoder(source, tmp_path):
    prepare(str(source), tmp_path)
    return Encoder(str(source), tmp_path)


def test_vectors_match_a_plain_run_of_the_network(encoder, source):
    sentences = [FORMS, ["un"], FORMS[::-1] * 2]
    for forms, vectors in zip(sentences, encoder.encode(sentences), strict=True):
        assert np.allclose(vectors, tiny_encoder.reference(source, forms), atol=0.06)


@given(arrays(np.float32, (3, 8), elements=st.floats(-100, 100, width=32)))
def test_no_pair_of_weights_can_overflow_on_a_processor_without_vnni(rows):
    spec = SimpleNamespace()
    _quantise(spec, [rows])
    pairs = spec.weight.astype(int).reshape(3, 4, 2)
    assert 255 * np.abs(pairs.sum(2)).max() < 2**15
    assert np.abs(spec.weight - rows * spec.weight_scale[:, None]).max() <= 0.5


def test_each_word_of_a_sentence_longer_than_the_window_gets_its_own_vector(encoder, source):
    forms = [letter * 3 for letter in "abcdefghij"] * 6
    [vectors] = encoder.encode([forms])
    alone = tiny_encoder.reference(source, forms[:5]), tiny_encoder.reference(source, forms[5:10])
    distances = np.linalg.norm(vectors[:, None] - np.vstack(alone), axis=2)
    assert distances.argmin(1).tolist() == list(range(10)) * 6


@given(st.lists(st.integers(1, 10), max_size=60))
def test_windows_fit_and_answer_for_each_word_once(sizes):
    windows = list(_windows(0, sizes, 38))
    assert [word for window in windows for word in window.kept] == list(range(len(sizes)))
    for window in windows:
        assert set(window.kept) <= set(window.seen)
        assert window.pieces == sum(sizes[word] for word in window.seen) <= 38


def test_odd_words_get_vectors(encoder):
    vectors, none = encoder.encode([["", " ", "ខ្ញុំ", "<s>", "a" * 5000, "\ud800"], []])
    assert (vectors.shape, none.shape) == ((6, tiny_encoder.WIDTH), (0, tiny_encoder.WIDTH))
    assert np.isfinite(vectors).all()


def test_the_cache_is_keyed_by_the_words(encoder, source, tmp_path):
    shares = []
    [vectors] = encoder.encode([FORMS], shares.append)
    again = Encoder(str(source), tmp_path)
    same, recut = again.cached([FORMS, ["lesal", "kokez", "."]])
    assert (np.array_equal(same, vectors), recut) == (True, None)
    again.encode([FORMS], shares.append)
    assert shares == [1.0]


def test_two_writers_share_the_cache(encoder, source, tmp_path):
    sentences = [["a" * length, "b" * other] for length in range(1, 8) for other in range(1, 8)]

    def encode_one_by_one(order):
        own = Encoder(str(source), tmp_path)
        for forms in sentences[::order]:
            own.encode([forms])

    with ThreadPoolExecutor() as pool:
        list(pool.map(encode_one_by_one, (1, -1)))
    assert all(vectors is not None for vectors in encoder.cached(sentences))


def test_changed_weights_are_prepared_again_and_get_their_own_cache(tmp_path):
    name = str(tiny_encoder.build(tmp_path / "model"))
    prepare(name, tmp_path)
    Encoder(name, tmp_path).encode([FORMS])
    tiny_encoder.build(tmp_path / "model", seed=1)
    prepare(name, tmp_path)
    assert Encoder(name, tmp_path).cached([FORMS]) == [None]


def test_a_prepared_file_can_be_carried(encoder, source, tmp_path):
    file, other = prepared_path(str(source), tmp_path), tmp_path / "other"
    with pytest.raises(TaggerError, match="not ready"):
        Encoder(str(source), other)
    name = install(file, other)
    assert np.array_equal(Encoder(name, other).encode([FORMS]), encoder.encode([FORMS]))


def test_a_damaged_file_is_not_installed(encoder, source, tmp_path):
    damaged = bytearray(prepared_path(str(source), tmp_path).read_bytes())
    damaged[len(damaged) // 2] ^= 1
    (tmp_path / "copy").write_bytes(damaged)
    with pytest.raises(TaggerError, match="damaged"):
        install(tmp_path / "copy", tmp_path / "other")
    assert not is_prepared(str(source), tmp_path / "other")


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", json.dumps({"model_type": "bert"}), "type is bert"),
        ("config.json", "", "no readable config.json"),
        ("model.safetensors", "cut short", "cannot be read"),
        ("tokenizer.json", "{}", "cannot be run"),
    ],
)
def test_a_wrong_model_is_refused(tmp_path, file, content, message):
    folder = tiny_encoder.build(tmp_path / "model")
    (folder / file).write_text(content)
    with pytest.raises(TaggerError, match=message):
        prepare(str(folder), tmp_path)
    assert not is_prepared(str(folder), tmp_path)


def test_asking_whether_it_is_prepared_imports_nothing_heavy():
    script = "import sys, taggers.encoder, taggers.evaluation; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


class Hub(BaseHTTPRequestHandler):
    """Serves the tiny model as owner/tiny, at most `server.most` bytes to a request."""

    def do_HEAD(self):
        self.answer(send=False)

    def do_GET(self):
        self.answer(send=True)

    def answer(self, send):
        if "/owner/tiny/" not in self.path:
            self.send_error(404)
            return
        whole = (self.server.source / self.path.rpartition("/")[2]).read_bytes()
        start = int(self.headers.get("Range", "=0").partition("=")[2].rstrip("-"))
        start *= self.server.ranges
        self.send_response(206 if start else 200)
        self.send_header("ETag", sha256(whole).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(len(whole) - start))
        self.end_headers()
        if send:
            part = self.server.change(whole)[start : start + self.server.most]
            self.server.sent += len(part)
            self.wfile.write(part)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(source, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        vars(server).update(source=source, most=10**9, sent=0, ranges=True, change=bytes)
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(
            download, "hf_hub_url", lambda name, file: f"{address}/{name}/resolve/main/{file}"
        )
        monkeypatch.setattr(download, "build_hf_headers", dict)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def stop_half_way(share):
    if share > 0.4:
        raise KeyboardInterrupt


@pytest.mark.parametrize("ranges", [True, False])
def test_a_stopped_download_goes_on_where_it_was(hub, source, tmp_path, ranges):
    hub.most = 20_000
    with pytest.raises(KeyboardInterrupt):
        prepare("owner/tiny", tmp_path, stop_half_way)
    assert not is_prepared("owner/tiny", tmp_path)
    hub.ranges, hub.most = ranges, hub.most if ranges else 10**9
    shares = []
    prepare("owner/tiny", tmp_path, shares.append)
    size = sum(path.stat().st_size for path in source.iterdir())
    assert (hub.sent < size * 1.1) == ranges
    assert (shares == sorted(shares), shares[-1]) == (True, 1)
    [vectors] = Encoder("owner/tiny", tmp_path).encode([FORMS])
    assert np.allclose(vectors, tiny_encoder.reference(source, FORMS), atol=0.06)


def test_a_failed_download_says_why(hub, tmp_path):
    with pytest.raises(TaggerError, match="Check the name"):
        prepare("owner/other", tmp_path)
    hub.change = lambda whole: whole[::-1]
    with pytest.raises(TaggerError, match="arrived damaged"):
        prepare("owner/tiny", tmp_path)
    hub.most = 0
    with pytest.raises(TaggerError, match="Check the connection"):
        prepare("owner/tiny", tmp_path)
