import os
import shutil
import sys

import duckdb
import polars as pl
import pytest
from pyarrow import csv, parquet


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    if not shutil.which("java"):
        pytest.skip("Spark needs Java")
    from pyspark.sql import SparkSession

    folder = str(tmp_path_factory.mktemp("spark"))
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    options = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.warehouse.dir": folder,
        "spark.local.dir": folder,
    }
    session = SparkSession.builder.master("local[1]").config(map=options).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(params=["duckdb", "polars", "parquet", "csv", "spark"])
def held(request, tmp_path):
    """Puts an Arrow table in an engine. It also gives the same data in a form that is loaded."""

    def hold(table):
        if request.param == "duckdb":
            return duckdb.from_arrow(table), table
        if request.param == "polars":
            return pl.from_arrow(table).lazy(), table
        if request.param == "csv" and any(each.type.num_fields for each in table.schema):
            pytest.skip("CSV has no lists")
        write = csv.write_csv if request.param == "csv" else parquet.write_table
        suffix = "csv" if request.param == "csv" else "parquet"
        folder, half = tmp_path / "parts", len(table) // 2
        folder.mkdir(exist_ok=True)
        write(table[:half], folder / f"a.{suffix}")
        write(table[half:], folder / f"b.{suffix}")
        write(table, whole := tmp_path / f"whole.{suffix}")
        if request.param == "spark":
            return request.getfixturevalue("spark").read.parquet(str(folder)), table
        return folder, whole

    return hold


@pytest.fixture
def as_if_large(monkeypatch):
    """Makes a small table one that has too many distinct rows."""
    monkeypatch.setattr("cutline.engines.counting.MOST_DISTINCT_ROWS", 500)
