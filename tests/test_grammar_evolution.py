"""How chromosomes map to sentences, and what is given as one."""

import pandas as pd
import pytest

from langgames import GrammarEvolution, ParameterError


def test_chromosomes_map_by_codon_modulo_leftmost_first_with_bounded_wrapping():
    def sentence(codons, **settings):
        pool = {"pool": [codons, codons]}
        game = GrammarEvolution(
            grammar="recursive", pool=2, codons=len(codons), language=pool, **settings
        )
        return game.emerged.dialects[0].pattern, game.matches

    assert sentence([3, 4, 6, 8, 7]) == ("I see that the FIGURE is just the GROUND RELATION", 180)
    assert sentence([2, 1]) == ("just the GROUND RELATION is the FIGURE", 180)
    assert sentence([0, 1, 2], wraps=0) == sentence([1]) == ("", 0)


def test_a_chromosome_that_runs_out_is_shown_as_a_failure():
    game = GrammarEvolution(
        grammar="S -> FIGURE RELATION GROUND | 'so' S",
        codons=2,
        wraps=0,
        pool=2,
        transcript=True,
        rng=1,
    )
    game.agents[0].lexicon = {"pool": [[1, 1], [1, 1]]}
    result = game.run(limit=10)
    assert set(game.agents[0].expressions.values()) == {None}
    assert pd.isna(result.transcript["said"][0])
    assert result.transcript["identifies"].mean() == result.final["identification"] < 1
    with pytest.raises(ParameterError, match="takes 4 choices: raise codons"):
        GrammarEvolution(grammar="adjectives", codons=3, wraps=0)


def test_a_pcfg_that_is_no_one_derivation_is_refused_as_a_chromosome():
    grammar = "S -> NP RELATION NP\nNP -> FIGURE | GROUND"
    pcfg = GrammarEvolution(grammar=grammar, rng=1).run().emerged.pcfg
    with pytest.raises(ParameterError, match="leaves NP open"):
        GrammarEvolution(grammar=grammar, language=pcfg)
