"""The files in tests/fixtures are what a release wrote. Add to them, and never edit them."""

import json
import shlex
from pathlib import Path

import pytest

import cutline
from cutline.cli import main
from cutline.cli.flags import Parser, settings_of
from cutline.data.refusal import Refusal
from cutline.session.samples import SAMPLES
from cutline.settings import Settings
from cutline.settings.saved import (
    from_file,
    from_query,
    read_saved,
    to_file,
    to_flags,
    to_query,
    with_saved,
)

FIRST = Path(__file__).parents[1] / "fixtures" / "settings-v1.json"
AWKWARD = Settings(
    label="tr uth's",
    score=("a,b", "-β&=1"),
    threshold=-1e-9,
    beta=0.1 + 0.2,
    max_flagged="5%",
    max_skipped=3,
    lower_is_positive=True,
)


def test_a_file_from_the_first_release_still_opens():
    assert from_file(FIRST.read_bytes(), "saved") == Settings(
        label="is_fraud",
        score=("fraud_probability",),
        positive="1",
        beta=2,
        today=0.5,
        best="cost",
        cost_fn=500,
        cost_fp=8,
        max_flagged="6%",
        cases="payments",
        positive_name="fraud",
        title="Fraud, month by month",
        transpose=True,
    )


def test_settings_survive_a_file_a_link_and_the_records_flags():
    assert from_file(to_file(AWKWARD).encode(), "saved") == AWKWARD
    assert from_query(to_query(AWKWARD, Settings()), Settings()) == (AWKWARD, [])
    assert settings_of(Parser("", "", "").read(shlex.split(to_flags(AWKWARD)))) == AWKWARD


def test_the_command_and_the_library_analyse_as_the_file_says(capsys):
    data = SAMPLES["fraud"].path
    spelled = cutline.evaluate(
        data, positive="1", beta=2, today=0.5, best="cost", cost_fn=500, cost_fp=8, max_flagged="6%"
    ).to_dict()
    assert main(["evaluate", str(data), "--settings", str(FIRST), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    for found in (printed, cutline.evaluate(data, settings=FIRST).to_dict()):
        assert found | {"input": None} == spelled | {"input": None}
    from_arrays = cutline.evaluate([0] * 99 + [1], range(100), settings=FIRST).to_dict()
    assert from_arrays["metrics"]["cost"] == 0


def test_a_flag_overrides_the_file_and_sets_its_rival_aside():
    settings = with_saved(read_saved(FIRST)[0], {"threshold": "0.3", "beta": "3", "today": None})
    assert (settings.threshold, settings.best, settings.beta, settings.today) == (0.3, None, 3, 0.5)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("label,score\n1,0.5", "not a Cutline settings file"),
        ("[" * 100_000, "not a Cutline settings file"),
        ('{"schema": 1, "settings": {}}', "not a Cutline settings file"),
        ('{"cutline_settings": 2, "settings": {}}', "Upgrade Cutline"),
        ('{"cutline_settings": 1, "settings": {"treshold": 1}}', "Did you mean threshold"),
        ('{"cutline_settings": 1, "settings": {"beta": [1]}}', "β must be"),
        ('{"cutline_settings": 1, "settings": {"threshold": NaN}}', "finite"),
        ('{"cutline_settings": 1, "settings": {"best": "luck"}}', "not a metric"),
        ('{"cutline_settings": 1, "settings": {"best": "cost"}}', "cost of a miss"),
    ],
    ids=range(9),
)
def test_a_faulty_file_is_refused_by_name(text, said):
    with pytest.raises(Refusal, match=f"mine.json.*{said}"):
        from_file(text.encode(), "mine.json")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match="cannot be read"):
        read_saved(tmp_path / "none.json")
