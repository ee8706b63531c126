"""Sentences, words and windows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from causegraph.models.text.passage import WINDOW_TOKENS, Segmenter, split_sentences


@pytest.fixture(scope="module")
def segment(tiny_base):
    return Segmenter(AutoTokenizer.from_pretrained(tiny_base))


def test_wrapped_lines_join_but_headings_and_items_stand_alone():
    text = "Summary\n\nDr. Lee saw the\npump fail. It leaked.\n- fix it\n- test it"
    assert [text[start:end] for start, end in split_sentences(text)] == [
        "Summary",
        "Dr. Lee saw the\npump fail.",
        "It leaked.",
        "- fix it",
        "- test it",
    ]


def test_capitals_are_read_as_ordinary_text(segment):
    assert segment("THE PUMP FAILED.").tokens == segment("the pump failed.").tokens


@given(text=st.text(st.characters(codec="utf-8") | st.sampled_from(' .\n"A'), max_size=200))
def test_words_hold_every_character_but_white_space(segment, text):
    passage = segment(text)
    assert "".join(map(passage.word, range(len(passage.words)))) == "".join(text.split())


@given(lengths=st.lists(st.integers(1, 40) | st.integers(100, 600), max_size=14))
def test_windows_fit_the_encoder_and_their_cores_cover_each_word_once(segment, lengths):
    passage = segment(" ".join("Pumps " + "leak " * length + "now." for length in lengths))
    windows = passage.windows()
    assert [word for window in windows for word in window.core] == list(range(len(passage.words)))
    for window in windows:
        assert window.size <= WINDOW_TOKENS
        assert window.start <= window.core.start and window.core.stop <= window.end


def test_neighbouring_sentences_always_share_a_window(segment):
    passage = segment("The pump in the cellar failed again. " * 200)
    shared = {
        sentence
        for window in passage.windows()
        for sentence in range(
            passage.sentence_of[window.start], passage.sentence_of[window.end - 1]
        )
    }
    assert shared == set(range(199))
