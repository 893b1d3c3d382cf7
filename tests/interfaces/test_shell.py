"""The stock DuckDB shell on a served file. PyPI has the shell and its two extensions for 1.5.5."""

import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import psutil
import pytest

import sqlmine
from sqlmine.serve import find_shell, serving

PACKAGES = [importlib.util.find_spec(f"duckdb_extension_{name}") for name in ("httpfs", "quack")]
needs_quack = pytest.mark.skipif(not all(PACKAGES), reason="needs duckdb-extension-quack and -httpfs")
COMMAND = [sys.executable, "-m", "sqlmine"]


@pytest.fixture
def environment(tmp_path):
    """A home folder with the extensions installed, and the kernels' cache where it is."""
    with duckdb.connect(
        config={"extension_directory": str(tmp_path / ".duckdb" / "extensions")}
    ) as connection:
        for package in PACKAGES:
            connection.install_extension(str(next(Path(package.origin).parent.rglob("*.duckdb_extension"))))
    cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    return {**os.environ, "HOME": str(tmp_path), "XDG_CACHE_HOME": cache}


@needs_quack
def test_a_whole_job_in_the_shell(study, environment, tmp_path):
    (tmp_path / "it's.csv").write_text(
        "x,kind\n" + "".join(f"{n % 10},{'ab'[n % 10 > 4]}\n" for n in range(50))
    )
    saving = "".join(
        f"CREATE TABLE saved{n} AS FROM sqlmine.{call}; SELECT 'saved{n}', count(*) FROM saved{n};\n"
        for n, call in enumerate(["predict('pattern_pairs_1')", "impute('items')"] * 4)
    )
    script = f""".mode list
.headers off
CALL sqlmine.load('loaded', '{tmp_path}/it''s.csv');
SELECT 'loaded', count(*) FROM loaded;
CREATE TABLE made AS FROM '{tmp_path}/it''s.csv';
CALL sqlmine.mine_pattern_pairs('made', target := 'kind');
SELECT 'runs', count(*) FROM sqlmine.runs;
SELECT 'prime', prime FROM sqlmine.pattern_pairs WHERE run = 'pattern_pairs_1' AND class = 'b';
SELECT 'predicted', count(*) FROM sqlmine.predict('pattern_pairs_1', 'loaded') WHERE prediction = 'a';
SELECT 'rows', count(*) FROM sqlmine.pattern_rows('pattern_pairs_1', 1, 'made');
SELECT 'overlap', max(jaccard) FROM sqlmine.overlapping('pairs', 'pairs');
SELECT 'contrast', count(*) > 0 FROM sqlmine.contrast('pattern_pairs_1', 1, 'made');
CALL sqlmine.mine_code_table('made', run := 'items');
CALL sqlmine.synthesize('items', 'invented', n_entities := 7);
SELECT 'invented', count(*) FROM invented;
{saving}
CALL sqlmine.mine_pattern_pairs('made', target = 'kind');
SELECT 'help', count(*) > 100 FROM sqlmine.help;
CALL sqlmine.mine_pattern_pairs('maid', target := 'kind');
"""
    done = subprocess.run(
        [*COMMAND, "shell", study], input=script, env=environment, text=True, capture_output=True
    )
    wanted = {"loaded|50", "runs|4", 'prime|"x" >= 5', "predicted|25", "rows|25", "overlap|1.0", "help|true"}
    wanted |= {"contrast|true", "invented|7", *(f"saved{n}|50" for n in range(0, 8, 2)), "saved7|0"}
    assert wanted <= set(done.stdout.splitlines()), done.stderr
    assert done.stderr.count("Error:") <= 4
    assert "name := value" in done.stderr
    assert "Did you mean 'made'?" in done.stderr


@needs_quack
def test_serve_listens_on_loopback_and_keeps_its_token_private(study, environment):
    with subprocess.Popen(
        [*COMMAND, "serve", study], env=environment, text=True, stdout=subprocess.PIPE
    ) as server:
        try:
            printed = server.stdout.readline() + server.stdout.readline()
            script = Path(printed.split()[-1])
            token = re.search(r"TOKEN '(\w{64})'", script.read_text())[1]
            process = psutil.Process(server.pid)
            assert token not in printed + str(process.cmdline()) + str(process.environ())
            assert script.parent.stat().st_mode & 0o077 == 0
            assert {socket.laddr.ip for socket in process.net_connections()} == {"127.0.0.1"}
            query = ["-c", "SELECT 'runs: ' || count(*) FROM sqlmine.runs"]
            assert b"runs: 3" in subprocess.check_output(
                [find_shell(), "-init", script, *query], env=environment
            )
            script.write_text(script.read_text().replace(token, "0" * 64))
            refused = subprocess.run(
                [find_shell(), "-init", script, *query], env=environment, capture_output=True
            )
            assert b"runs: 3" not in refused.stdout
        finally:
            server.terminate()
    assert not script.exists()


def test_without_the_extension_the_message_points_to_sqlmine_sql(tmp_path):
    settings = {"extension_directory": str(tmp_path), "autoinstall_known_extensions": False}
    db = sqlmine.connect(duckdb.connect(config=settings))
    with pytest.raises(sqlmine.SqlmineError, match="sqlmine sql"), serving(db):
        pass
