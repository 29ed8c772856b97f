import shlex

import pandas as pd
import pytest

import cutline
from cutline.cli import main
from cutline.render.exports import command
from cutline.session.samples import SAMPLES

LOANS = SAMPLES["loans"].path


def test_a_table_as_a_frame_agrees_with_pandas():
    table = pd.read_csv(LOANS).dropna()
    result = cutline.evaluate(table, score="new_model_probability", group="region", threshold=0.3)
    caught = (
        table.query("is_default == 1 and new_model_probability >= 0.3").groupby("region").size()
    )
    assert result.to_frame("groups")["tp"].to_dict() == caught.to_dict()
    assert result.to_frame("periods").empty
    with pytest.raises(ValueError, match="Choose from thresholds, groups"):
        result.to_frame("group")


def test_the_saved_brief_is_the_commands(tmp_path):
    cutline.evaluate(LOANS, threshold=0.3).save_brief(tmp_path / "a.html")
    main(["report", str(LOANS), "--threshold", "0.3", "-o", str(tmp_path / "b.html")])
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_the_offered_command_repeats_the_analysis(monkeypatch, capsys):
    result = cutline.evaluate(
        LOANS, min_recall=0.8, where="age>30", positive=1, cases="small loans"
    )
    monkeypatch.chdir(LOANS.parent)
    main(shlex.split(command(result._dataset, result._settings))[1:])
    assert capsys.readouterr().out.strip() == str(result).strip()
