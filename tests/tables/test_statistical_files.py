import pandas as pd
import pyreadstat
import pytest

import estimgui

FRAME = pd.DataFrame({"arm": [1.0, 2, 1], "mood": [1.0, 3, 5], "grip": [12.5, None, -9]})
LABELS = {"arm": {1: "Placebo", 2: "Drug"}, "mood": {1: "Low", 5: "High"}}


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_labels_and_declared_missing_values(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    about = {"variable_value_labels": LABELS, "column_labels": {"grip": "Grip strength"}}
    if suffix == "sav":
        pyreadstat.write_sav(FRAME, path, missing_ranges={"grip": [-9]}, **about)
    else:
        frame = FRAME.assign(grip=[12.5, None, "a"])
        pyreadstat.write_dta(frame, path, missing_user_values={"grip": ["a"]}, **about)
    table = estimgui.read(path)
    arms = ["Placebo", "Drug", "Placebo"]
    assert table.to_columns() == {"arm": arms, "mood": [1, 3, 5], "grip": [12.5, None, None]}
    assert "Grip strength" in table.notices_about(["grip"])[0].text
    assert estimgui.read(path, types={"arm": "number"}).column("arm").cells() == [1, 2, 1]
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(estimgui.InputError, match="damaged"):
        estimgui.read(path)


def test_arff(tmp_path):
    text = "% ours\n@RELATION r\n@attribute x numeric\n@attribute g {a,b}\n@data\n1.5,a\n?,?\n"
    (path := tmp_path / "a.arff").write_text(text)
    assert estimgui.read(path).to_columns() == {"x": [1.5, None], "g": ["a", None]}
    path.write_text(text.replace("{a,b}", "string"))
    with pytest.raises(estimgui.InputError, match="save it as CSV"):
        estimgui.read(path)


@pytest.mark.parametrize(
    ("name", "advice"), [("a.RData", "write.csv"), ("a.jasp", "JASP"), ("a.omv", "jamovi")]
)
def test_other_programs_are_named(tmp_path, name, advice):
    (path := tmp_path / name).write_bytes(b"PK")
    with pytest.raises(estimgui.InputError, match=advice):
        estimgui.read(path)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "Город,Рост"),
        ("cp932", "都市,気温"),
        ("cp949", "도시,인구수"),
        ("cp1252", "site,temp °C"),
        ("cp1252", "dose µg,y"),
        ("cp1252", "año,ventas"),
        ("cp1252", "cost £,n"),
        ("cp1252", "élève,âge"),
        ("cp1252", "año,x"),
        ("cp1252", "área m²,precio"),
        ("cp1250", "płeć,wzrost"),
        ("cp1250", "čas,hmotnost"),
        ("cp1250", "név,idő"),
    ],
)
def test_code_pages(tmp_path, encoding, names):
    (path := tmp_path / "a.csv").write_bytes(f"{names}\n1.5,2\n3,4\n".encode(encoding))
    assert ",".join(estimgui.read(path).names) == names
